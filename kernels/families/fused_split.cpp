// Full f32 accuracy on matrix units in one pass. As in `split`, each value becomes a high and a low
// f16, but the loop does that itself. It pays where the operands are read only a few times.
#include <algorithm>

#include "families/conv_units.hpp"
#include "families/families.hpp"

namespace onegpu::planning {
namespace {

constexpr auto gemm_tiles = std::to_array<Tile>({
    {.m = 128, .n = 128, .k = 32, .part_m = 64, .part_n = 32},
    {.m = 128, .n = 96, .k = 32, .part_m = 32, .part_n = 48},
    {.m = 64, .n = 64, .k = 32, .part_m = 32, .part_n = 32},
});

constexpr auto conv_tiles = std::to_array<Tile>({
    {.m = 128, .n = 128, .k = 32, .part_m = 64, .part_n = 32},
    {.m = 64, .n = 64, .k = 32, .part_m = 32, .part_n = 32},
});

/// The rows that share a scale. A fragment must not have two scales.
constexpr std::uint32_t bundle_rows = 16;

void add_loop(Draft& draft, const char* shader, const Tile& tile, const Product& product) {
  Loop loop = matrix_loop(draft, shader, tile, DType::f16);
  // A step in plain f32 takes a turn for each term and each of a lane's quads of outputs.
  loop.longest_k /= 2;
  loop.gathering = &Profile::fused_split_gathering;
  add_tiles(draft, product, loop);
}

class FusedSplit : public MatrixFamily {
 public:
  explicit FusedSplit(std::span<const Tile> tiles)
      : MatrixFamily({.name = "fused-split",
                      .description = "f32 on tensor cores in one pass: the loop splits each value "
                                     "into a high and a low f16"},
                     tiles) {}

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
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const InputTypes& /*types*/,
                                           const MatrixShape& fragment) const override {
    constexpr std::uint32_t factor_bytes = 80;
    const std::uint32_t both_parts = high_and_low.planes * tile.k;
    const std::uint32_t staged = staged_rows_bytes(tile.m, both_parts, DType::f16) +
                                 staged_rows_bytes(tile.n, both_parts, DType::f16);
    return std::max(patch_bytes(tile, fragment), staged) + factor_bytes;
  }
  /// Splitting takes as long as multiplying.
  [[nodiscard]] double relative_speed() const override { return split_speed / 2; }
};

}  // namespace

const ProductFamily& gemm_fused_split() {
  static const FusedSplit family(gemm_tiles);
  return family;
}

const ProductFamily& conv_fused_split() {
  static const FusedSplit family(conv_tiles);
  return family;
}

}  // namespace onegpu::planning
