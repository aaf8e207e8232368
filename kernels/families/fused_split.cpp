// Full f32 accuracy on matrix units in one pass. As in `split`, each value becomes a high and a low
// f16, but the loop does that itself. It pays where the operands are read only a few times.
#include <algorithm>
#include <utility>

#include "families/conv_units.hpp"
#include "families/families.hpp"

namespace onegpu::planning {
namespace {

/// The rows that share a scale. A fragment must not have two scales.
constexpr std::uint32_t bundle_rows = 16;

void add_loop(Draft& draft, const char* shader, const Tile& tile, const Product& product) {
  Loop loop = matrix_loop(draft, shader, tile, DType::f16);
  // A step in plain f32 takes a turn for each term and each of a lane's quads of outputs.
  loop.longest_k /= 2;
  loop.gathering_cost = 20;
  add_tiles(draft, product, loop);
}

class FusedSplit : public MatrixFamily {
 public:
  explicit FusedSplit(std::vector<Tile> tiles)
      : MatrixFamily({.name = "fused-split",
                      .description = "f32 on matrix units in one pass: the loop splits each value "
                                     "into a high and a low f16"},
                     std::move(tiles)) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return types.a == DType::f32 && types.b == DType::f32;
  }
  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const override {
    if (std::string why = MatrixFamily::device_obstacle(tile, types, device); !why.empty()) {
      return why;
    }
    const MatrixShape fragment = fragment_for(tile, DType::f16, device);
    if (std::max(fragment.m, fragment.n) > bundle_rows) {
      return "needs cooperative matrices of at most 16 rows and columns";
    }
    return device.subgroup_arithmetic ? "" : "needs subgroup arithmetic";
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    if (!product.windows) return add_loop(draft, "gemm/fused_split", tile, product);
    const Product ordered = in_cache_order(product, tile);
    add_loop(draft, "conv/fused_split", oriented(*this, tile, product, draft.device()),
             stores_along_filters(product) ? turned(ordered) : ordered);
  }

 protected:
  [[nodiscard]] Form form(const InputTypes& /*types*/) const override { return high_and_low; }
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const Form& form,
                                           const MatrixShape& fragment) const override {
    constexpr std::uint32_t factor_bytes = 80;
    const std::uint32_t staged = staged_rows_bytes(tile.m, form.planes * tile.k, form.type) +
                                 staged_rows_bytes(tile.n, form.planes * tile.k, form.type);
    return std::max(patch_bytes(tile, fragment), staged) + factor_bytes;
  }
  /// Splitting takes as long as multiplying.
  [[nodiscard]] double relative_speed() const override { return split_speed / 2; }
};

}  // namespace

const Family& gemm_fused_split() {
  static const FusedSplit family({
      {128, 128, 32, 64, 32},
      {128, 96, 32, 32, 48},
      {64, 64, 32, 32, 32},
  });
  return family;
}

const Family& conv_fused_split() {
  static const FusedSplit family({
      {128, 128, 32, 64, 32},
      {64, 64, 32, 32, 32},
  });
  return family;
}

}  // namespace onegpu::planning
