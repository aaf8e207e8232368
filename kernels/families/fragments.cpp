// A pass writes both operands as the matrix units' fragments, so that the loop has no shared memory
// and no barrier.
#include "families/families.hpp"
#include "families/matrix_units.hpp"

namespace onegpu::planning {
namespace {

class Fragments : public MatrixFamily {
 public:
  Fragments()
      : MatrixFamily({.name = "fragments",
                      .description = "cooperative matrices straight from memory, after a pass "
                                     "that packs their fragments"},
                     {
                         {128, 128, 32, 64, 64, OVERLAPPED},
                     }) {}

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Form operands = form(product.types());
    const Product dense = with_dense_weights(draft, product, operands);
    const Packed a = as_fragments(draft, in_form(draft, dense.a, operands), Side::a, tile);
    const Packed b = as_fragments(draft, in_form(draft, dense.b, operands), Side::b, tile);
    Loop loop = matrix_loop(draft, "gemm/fragments", tile, operands.type);
    if (is_integer(operands.type)) loop.speed.rate *= streamed_bytes_speed * streamed_bytes_speed;
    add_matrix_product(draft, dense, add_packing(draft, dense, a, b), loop);
  }

 protected:
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const Form& /*form*/,
                                           const MatrixShape& fragment) const override {
    return patch_bytes(tile, fragment);
  }
  /// Neither operand passes through shared memory.
  [[nodiscard]] double relative_speed() const override { return 1.7; }
};

}  // namespace

const Family& gemm_fragments() {
  static const Fragments family;
  return family;
}

}  // namespace onegpu::planning
