// Block-quantised weights by very few rows, where A may be rounded to 8 bits. The workgroup rounds
// it into shared memory, and its threads take integer dot products with the codes of the weights.
#include <algorithm>

#include "families/families.hpp"
#include "planning/tiling.hpp"

namespace onegpu::planning {
namespace {

using enum Schedule;

constexpr std::uint32_t run = 32;
constexpr std::uint32_t most_rows = 4;

/// k / part_k threads share a step out, and each takes part_k terms of part_n columns. Every
/// workgroup rounds all of A, so four rows are fastest with one large workgroup a compute unit.
/// The overlapped loop takes up to 16 threads a column.
constexpr auto tiles = std::to_array<Tile>({
    {.m = 1, .n = 4, .k = 2048, .part_m = 1, .part_n = 1, .part_k = 32},
    {.m = 1, .n = 8, .k = 4096, .part_m = 1, .part_n = 2, .part_k = 64},
    {.m = 1, .n = 16, .k = 4096, .part_m = 1, .part_n = 2, .part_k = 128},
    {.m = 4, .n = 112, .k = 4096, .part_m = 4, .part_n = 2, .part_k = 256, .schedule = overlapped},
    {.m = 4, .n = 32, .k = 2048, .part_m = 4, .part_n = 4, .part_k = 64},
    {.m = 4, .n = 16, .k = 2048, .part_m = 4, .part_n = 2, .part_k = 64},
});

/// As shaders/blocks/rounded_rows.glsl lays them out.
std::uint32_t rounded_rows_bytes(const Tile& tile, const BlockCoding& coding) {
  const std::uint32_t groups = coding.span == run ? run / coding.scale_span : coding.span / run;
  return tile.m * (tile.k + 4 * run + tile.k / run * groups * 8);
}

class BlockDots : public ProductFamily {
 public:
  BlockDots()
      : ProductFamily({.name = "block-dots",
                       .description = "very few rows, with narrow_to q8: integer dot products of "
                                      "the rounded rows and the weights' codes",
                       .needs_block_weights = true},
                      tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override { return is_block(types.b); }
  [[nodiscard]] std::string shape_obstacle(const Tile& /*tile*/,
                                           const Product& product) const override {
    return product.narrow_to == Narrowing::q8 ? "" : "needs narrow_to q8";
  }
  [[nodiscard]] bool is_candidate(const Tile& /*tile*/, const Product& product) const override {
    return product.m() <= most_rows;
  }
  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const override {
    if (!device.integer_dot) return "needs integer dot products";
    if (ONEGPU_MATRIX_KERNELS == 0)
      return "needs integer dot products, which this build leaves out";
    const std::uint32_t lanes = tile.k / tile.part_k;
    const std::uint32_t subgroup = device.subgroup_size;
    // Only the overlapped loop lets a subgroup have several columns.
    const std::uint32_t widest = overlaps(tile.schedule) ? 128 : lanes;
    if (!device.subgroup_arithmetic || subgroup < 4 || subgroup > widest) {
      return "needs subgroups of 4 to " + std::to_string(widest) +
             " threads, with arithmetic and shuffles";
    }
    const std::uint32_t sums = std::max(lanes / subgroup, 1U) * tile.m * tile.n * 4;
    const std::uint32_t e2m1_levels = 16 * 4;
    return unmet({.threads = tile.parts(),
                  .shared_bytes = rounded_rows_bytes(tile, traits(types.b).coding) + sums +
                                  e2m1_levels + code_book_bytes(types.b),
                  .pinned_subgroups = true},
                 device);
  }
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const override {
    // Decoding a weight takes about two instructions, and each row most of one more.
    return {.rate = 100.0 * tile.m / (2 + 0.75 * tile.m),
            .resident = estimated_residents(tile.parts(), (8 + tile.m) * tile.part_n, device)};
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    Product gathered = product;
    gathered.a = along_k(product.a);
    const std::uint32_t subgroup = draft.device().subgroup_size;
    add_tiles(draft, gathered,
              {.shader = overlaps(tile.schedule) ? "gemm/block_dots_overlapped" : "gemm/block_dots",
               .tile = tile,
               .threads = tile.parts(),
               .speed = draft.cost().speed(),
               .longest_k = longest_k(draft.device(), tile.k),
               .placing = Placing::known_rows,
               .complete = [=](Dispatch& dispatch) {
                 write(MatrixUnit{.SUBGROUP = subgroup}, dispatch);
                 dispatch.kernel.subgroup_size = subgroup;
               }});
  }
};

}  // namespace

const ProductFamily& gemm_block_dots() {
  static const BlockDots family;
  return family;
}

}  // namespace onegpu::planning
