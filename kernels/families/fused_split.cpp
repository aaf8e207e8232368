// Full f32 accuracy on matrix units in one pass. As in `split`, each value becomes a high and a low
// f16, but the loop does that itself. It pays where the operands are read only a few times.
#include <algorithm>
#include <utility>

#include "families/families.hpp"
#include "families/matrix_units.hpp"
#include "planning/windows.hpp"

namespace onegpu::planning {
namespace {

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
    std::string why = MatrixFamily::device_obstacle(tile, types, device);
    return why.empty() && !device.subgroup_arithmetic ? "needs subgroup arithmetic" : why;
  }

  void add_passes(Draft& draft, const Tile& named, const Product& given) const override {
    const bool turns = given.windows && stores_along_filters(given);
    const Tile tile = turns ? turned(named) : named;
    const bool in_blocks = turns && given.windows->CHANNELS % tile.k == 0;
    Product product = in_blocks ? in_blocks_of(given, tile.k) : given;
    if (turns) product = turned(product);
    Loop loop = matrix_loop(draft, given.windows ? "conv/fused_split" : "gemm/fused_split", tile,
                            DType::f16);
    // A step in plain f32 takes a turn for each term and each of a lane's quads of outputs.
    loop.longest_k /= 2;
    loop.gathering_cost = 20;
    add_tiles(draft, product, loop);
  }

 protected:
  [[nodiscard]] Form form(const InputTypes& /*types*/) const override { return high_and_low; }
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const Form& form,
                                           const MatrixShape& fragment) const override {
    constexpr std::uint32_t factor_bytes = 144;
    const std::uint32_t staged = staged_rows_bytes(tile.m, form.planes * tile.k, form.type) +
                                 staged_rows_bytes(tile.n, form.planes * tile.k, form.type);
    return std::max(patch_bytes(tile, fragment), staged) + factor_bytes;
  }
  [[nodiscard]] double relative_speed() const override { return split_speed; }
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
