// Full f32 accuracy on matrix units, for few rows or few columns. As in `fused-split` the loop
// splits the values itself, but each subgroup streams rows of the wide side that no other needs.
#include <algorithm>

#include "families/families.hpp"
#include "families/sides.hpp"

namespace onegpu::planning {
namespace {

/// The rows of the wide side that one subgroup has. They pass through its buffer in pieces of 16
/// terms, or of half the rows.
constexpr std::uint32_t own_rows = 32, piece_k = 16;

/// `k` is 32 or 64.
constexpr Tile thin_tile(std::uint32_t m, std::uint32_t n, std::uint32_t k) {
  return {.m = m, .n = n, .k = k, .part_m = m, .part_n = own_rows};
}

constexpr std::array tiles{
    thin_tile(16, 128, 64), thin_tile(32, 128, 32), thin_tile(48, 128, 32),
    thin_tile(64, 128, 32), thin_tile(96, 128, 32),
};

class ThinSplit : public ThinFamily {
 public:
  ThinSplit()
      : ThinFamily({.name = "thin-split",
                    .description = "f32 with few rows or columns on tensor cores: each subgroup "
                                   "streams and splits its share of the wide operand"},
                   tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return types.a == DType::f32 && types.b == DType::f32;
  }
  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const override {
    if (std::string why = ThinFamily::device_obstacle(tile, types, device); !why.empty())
      return why;
    return device.subgroup_arithmetic ? "" : "needs subgroup arithmetic";
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    Loop loop = matrix_loop(draft, "gemm/thin_split", oriented(tile, product), DType::f16);
    // A step in plain f32 takes a turn for each term and each of a lane's quads of outputs.
    loop.longest_k /= 2;
    loop.gathering = &Profile::fused_split_gathering;
    add_tiles(draft, product, with_thin_side(loop, has_thin_b(product)));
  }

 protected:
  [[nodiscard]] Form form(const InputTypes& /*types*/) const override { return high_and_low; }
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const InputTypes& /*types*/,
                                           const MatrixShape& fragment) const override {
    const std::uint32_t staged =
        staged_rows_bytes(std::min(tile.m, tile.n), high_and_low.planes * tile.k, DType::f16) +
        tile.parts() * staged_rows_bytes(own_rows, high_and_low.planes * piece_k, DType::f16);
    const std::uint32_t exponent_bytes = 8 * tile.parts();
    return std::max(patch_bytes(tile, fragment), staged) + exponent_bytes;
  }
  [[nodiscard]] double relative_speed() const override { return split_speed; }
};

}  // namespace

const ProductFamily& gemm_thin_split() {
  static const ThinSplit family;
  return family;
}

}  // namespace onegpu::planning
