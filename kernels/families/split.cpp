// Full f32 accuracy on matrix units: each value is scaled and split into a high and a low f16, and
// each slice of k takes three products.
#include <algorithm>
#include <utility>

#include "families/families.hpp"
#include "families/matrix_units.hpp"

namespace onegpu::planning {
namespace {

/// Below this k, its packing passes and the 22 bits of its parts gain nothing over plain f32.
constexpr std::uint64_t least_k = 128;

Product add_matrix_packing(Draft& draft, const Product& product) {
  const Packed a = as_planes(draft, product.a, high_and_low);
  const Packed b = as_planes(draft, product.b, high_and_low);
  return add_packing(draft, product, a, b);
}

class Split : public MatrixFamily {
 public:
  explicit Split(std::vector<Tile> tiles)
      : MatrixFamily(
            {.name = "split",
             .description = "each f32 as a high and a low f16, in three products on matrix units"},
            std::move(tiles)) {}

  /// All that one product cannot take without narrowing.
  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return has_real_values(types) && !single_product_form({types.a, types.b});
  }
  [[nodiscard]] bool is_candidate(const Tile& /*tile*/, const Product& product) const override {
    return product.k() >= least_k;
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Product dense = with_dense_weights(draft, product, high_and_low);
    const Product packed = add_matrix_packing(draft, dense);
    add_matrix_product(draft, dense, packed, matrix_loop(draft, "gemm/matrix", tile, DType::f16));
  }

 protected:
  [[nodiscard]] Form form(const InputTypes& /*types*/) const override { return high_and_low; }
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const Form& form,
                                           const MatrixShape& fragment) const override {
    return std::max(patch_bytes(tile, fragment),
                    staged_along_k_bytes(tile.m + tile.n, tile.k, form));
  }
  [[nodiscard]] double relative_speed() const override { return split_speed; }
};

}  // namespace

const Family& gemm_split() {
  static const Split family({
      {128, 128, 32, 64, 32, OVERLAPPED_LATE_FETCH},
      {128, 96, 32, 32, 48, OVERLAPPED_LATE_FETCH},
      {64, 128, 16, 64, 32, SIMPLE},
  });
  return family;
}

}  // namespace onegpu::planning
