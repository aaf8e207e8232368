// Full f32 accuracy on matrix units: each value is scaled and split into a high and a low f16, and
// each slice of k takes three products.
#include <algorithm>

#include "families/families.hpp"
#include "families/matrix_units.hpp"

namespace onegpu::planning {
namespace {

using enum Schedule;

constexpr auto tiles = std::to_array<Tile>({
    {.m = 128, .n = 128, .k = 32, .part_m = 64, .part_n = 32, .schedule = overlapped_late_fetch},
    {.m = 128, .n = 96, .k = 32, .part_m = 32, .part_n = 48, .schedule = overlapped_late_fetch},
    {.m = 64, .n = 128, .k = 16, .part_m = 64, .part_n = 32},
});

Product add_matrix_packing(Draft& draft, const Product& product) {
  const Packed a = as_planes(draft, product.a, high_and_low);
  const Packed b = as_planes(draft, product.b, high_and_low);
  return add_packing(draft, product, a, b);
}

class Split : public MatrixFamily {
 public:
  Split()
      : MatrixFamily(
            {.name = "split",
             .description = "each f32 as a high and a low f16, in three products on tensor cores"},
            tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override { return needs_split(types); }
  [[nodiscard]] bool is_candidate(const Tile& /*tile*/, const Product& product) const override {
    return product.k() >= least_split_k;
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Product dense = with_dense_weights(draft, product, high_and_low);
    const Product packed = add_matrix_packing(draft, dense);
    add_matrix_product(draft, dense, packed, matrix_loop(draft, "gemm/matrix", tile, DType::f16));
  }

 protected:
  [[nodiscard]] Form form(const InputTypes& /*types*/) const override { return high_and_low; }
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const InputTypes& types,
                                           const MatrixShape& fragment) const override {
    return std::max(patch_bytes(tile, fragment),
                    staged_along_k_bytes(tile.m + tile.n, tile.k, form(types)));
  }
  [[nodiscard]] double relative_speed() const override { return split_speed; }
};

}  // namespace

const ProductFamily& gemm_split() {
  static const Split family;
  return family;
}

}  // namespace onegpu::planning
