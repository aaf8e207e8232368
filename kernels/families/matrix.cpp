// Each subgroup holds cooperative matrices, fed through shared memory. The operands are read where
// they lie, unless their type must be converted first.
#include <utility>

#include "families/families.hpp"
#include "families/matrix_units.hpp"

namespace onegpu::planning {
namespace {

class Matrix : public MatrixFamily {
 public:
  Matrix(std::string_view description, std::vector<Tile> tiles)
      : MatrixFamily({.name = "matrix", .description = description}, std::move(tiles)) {}

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Form operands = form(product.types());
    const Product dense = with_dense_weights(draft, product, operands);
    const Packed a = in_form(draft, dense.a, operands);
    const Packed b = in_form(draft, dense.b, operands);
    Loop loop = matrix_loop(draft, "gemm/matrix", tile, operands.type);
    // With gathering, a short schedule has more code than NVIDIA's driver will unroll.
    if (tile.schedule >= SHORT && !(a.view.aligned && b.view.aligned)) {
      loop.tile.schedule = OVERLAPPED;
    }
    loop.placing = Placing::known_rows;
    add_matrix_product(draft, dense, add_packing(draft, dense, a, b), loop);
  }
};

}  // namespace

const Family& gemm_matrix() {
  static const Matrix family("cooperative matrices, fed through shared memory",
                             {
                                 {256, 128, 32, 64, 64, OVERLAPPED},
                                 {128, 128, 64, 64, 32, SHORT},
                                 {128, 128, 32, 64, 64, SHORT},
                                 {128, 96, 64, 64, 48, SHORT_LATE_FETCH},
                                 {96, 96, 64, 48, 48, SHORT_LATE_FETCH},
                                 {96, 64, 64, 48, 32, OVERLAPPED},
                                 {64, 128, 64, 64, 32, SHORT_LATE_FETCH},
                                 {64, 80, 128, 32, 80, SIMPLE, 64},
                                 {64, 64, 64, 32, 32, OVERLAPPED},
                                 {64, 64, 32, 32, 32, SIMPLE},
                                 {64, 32, 64, 16, 32, TWO_BANKS},
                                 {64, 16, 128, 16, 16, SIMPLE},
                                 {32, 128, 128, 32, 16, OVERLAPPED},
                                 {32, 32, 32, 16, 16, SIMPLE},
                                 {16, 64, 128, 16, 16, TWO_BANKS},
                                 {16, 32, 256, 16, 16, TWO_BANKS, 64},
                                 {16, 16, 512, 16, 16, SIMPLE, 64},
                             });
  return family;
}

}  // namespace onegpu::planning
