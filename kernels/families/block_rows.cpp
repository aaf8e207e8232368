// Block-quantised weights by very few rows, in ordinary f32 arithmetic. The threads share k out in
// runs of 32 weights, and each decodes its runs of part_n columns in registers.
#include "families/families.hpp"
#include "planning/tiling.hpp"

namespace onegpu::planning {
namespace {

constexpr std::uint32_t run = 32;

class BlockRows : public Family {
 public:
  BlockRows()
      : Family({.name = "block-rows",
                .description = "very few rows: decodes the weights in registers, with the threads "
                               "sharing out k",
                .needs_block_weights = true},
               {
                   {1, 4, 4096, 1, 4, SIMPLE, run},
                   {1, 16, 1024, 1, 4, SIMPLE, run},
                   {4, 16, 1024, 4, 4, SIMPLE, run},
               }) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override { return is_block(types.b); }
  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& /*types*/,
                                            const Capabilities& device) const override {
    const std::uint32_t lane_sums = tile.n * (tile.k / run + 1) * 4;
    return unmet({.threads = tile.parts(), .shared_bytes = lane_sums + 64}, device);
  }
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const override {
    // Decoding a weight takes about four instructions, and each row one more.
    return {.rate = 100.0 * tile.m / (4 + tile.m),
            .resident = estimated_residents(tile.parts(), (8 + tile.m) * tile.part_n, device)};
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    Product gathered = product;
    gathered.a = along_k(product.a);
    add_tiles(draft, gathered,
              {.shader = "gemm/block_rows",
               .tile = tile,
               .threads = tile.parts(),
               .speed = draft.cost().speed(),
               .longest_k = longest_k(draft.device(), tile.k),
               .stays_within_k = false,
               .placing = Placing::known_rows});
  }
};

}  // namespace

const Family& gemm_block_rows() {
  static const BlockRows family;
  return family;
}

}  // namespace onegpu::planning
