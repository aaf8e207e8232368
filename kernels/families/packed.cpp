// The loop of `matrix`, after a pass that copies the operands into aligned chunks.
#include <utility>

#include "families/families.hpp"
#include "families/matrix_units.hpp"

namespace onegpu::planning {
namespace {

Product add_matrix_packing(Draft& draft, const Product& product, const Form& form) {
  // An operand that is aligned stays where it is, unless both are.
  const auto packed = [&](const View& own, const View& other) {
    return own.aligned && !other.aligned ? in_form(draft, own, form) : as_planes(draft, own, form);
  };
  const Packed a = packed(product.a, product.b);
  const Packed b = packed(product.b, product.a);
  return add_packing(draft, product, a, b);
}

class PackedMatrix : public MatrixFamily {
 public:
  PackedMatrix(std::string_view description, std::vector<Tile> tiles)
      : MatrixFamily({.name = "packed", .description = description}, std::move(tiles)) {}

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Form operands = form(product.types());
    const Product dense = with_dense_weights(draft, product, operands);
    const Product packed = add_matrix_packing(draft, dense, operands);
    Loop loop = matrix_loop(draft, "gemm/matrix", tile, operands.type);
    loop.placing = Placing::known_rows;
    add_matrix_product(draft, dense, packed, loop);
  }
};

}  // namespace

const Family& gemm_packed() {
  static const PackedMatrix family("cooperative matrices, after a pass that aligns the operands",
                                   {
                                       {128, 128, 32, 64, 64, OVERLAPPED},
                                       {64, 128, 64, 64, 32, SHORT_LATE_FETCH},
                                   });
  return family;
}

}  // namespace onegpu::planning
