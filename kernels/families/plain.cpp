// Each thread holds up to 8 x 8 sums in ordinary f32 arithmetic, fed through shared memory.
#include "families/plain.hpp"

#include <utility>

#include "families/families.hpp"
#include "planning/packing.hpp"

namespace onegpu::planning {
namespace {

using enum Schedule;

constexpr auto tiles = std::to_array<Tile>({
    {.m = 128, .n = 128, .k = 8, .part_m = 8, .part_n = 8, .schedule = overlapped},
    {.m = 64, .n = 128, .k = 8, .part_m = 8, .part_n = 8, .schedule = overlapped},
    {.m = 64, .n = 64, .k = 16, .part_m = 8, .part_n = 4, .schedule = overlapped},
    {.m = 32, .n = 128, .k = 16, .part_m = 8, .part_n = 4, .schedule = overlapped},
    {.m = 16, .n = 64, .k = 16, .part_m = 4, .part_n = 4, .schedule = overlapped},
    {.m = 64, .n = 32, .k = 16, .part_m = 4, .part_n = 4, .schedule = overlapped},
});

class Plain : public PlainFamily {
 public:
  using PlainFamily::PlainFamily;

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Product dense = with_weights_decoded(draft, product, DType::f32);
    add_tiles(draft, dense, plain_loop(draft, tile, dense));
  }
};

}  // namespace

PlainFamily::PlainFamily(std::string_view description, std::span<const Tile> tiles)
    : ProductFamily({.name = "plain", .description = description, .deterministic = true}, tiles) {}

Needs plain_needs(const Tile& tile) {
  return {.threads = tile.parts(), .shared_bytes = tile.k * (tile.m + tile.n + 4) * 4 + 16};
}

TileSpeed plain_speed(const Tile& tile, const Capabilities& device) {
  // A thread is bound by its loads from shared memory.
  const double terms_a_load = 1.0 * tile.part_m * tile.part_n / (tile.part_m + tile.part_n);
  return {.rate = 25 * terms_a_load,
          .resident = estimated_residents(tile.parts(), tile.part_m * tile.part_n, device)};
}

Loop plain_loop(const Draft& draft, const Tile& tile, const Product& product) {
  return {.shader = product.windows ? "conv/plain" : "gemm/plain",
          .tile = tile,
          .threads = tile.parts(),
          .speed = draft.cost().speed(),
          .longest_k = longest_k(draft.device(), tile.k),
          .keeps_order = draft.deterministic()};
}

void add_repair(Draft& draft, Product original, const Product& scaled) {
  if (scaled.epilogue.scaling != Scaling::scaled_sums) return;
  original.epilogue = scaled.epilogue;
  original.epilogue.scaling = Scaling::repaired_sums;
  constexpr Tile tile{.m = 128, .n = 64, .k = 8, .part_m = 8, .part_n = 8};
  Loop loop = plain_loop(draft, tile, original);
  loop.speed = plain_speed(tile, draft.device());
  Dispatch dispatch = whole_product_pass(draft, original, loop).dispatch;
  // It stores other outputs than the pass before it, and usually returns at once.
  dispatch.independent = true;
  draft.add({std::move(dispatch)});
}

const ProductFamily& gemm_plain() {
  static const Plain family("register tiles of ordinary f32 arithmetic, fed through shared memory",
                            tiles);
  return family;
}

}  // namespace onegpu::planning
