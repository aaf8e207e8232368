// One thread an output, with no shared memory: any shape and type on the smallest device.
#include "families/fallback.hpp"

#include "experts/passes.hpp"
#include "families/families.hpp"
#include "planning/packing.hpp"
#include "planning/tiling.hpp"

namespace onegpu::planning {
namespace {

constexpr Tile only_tile{.m = 8, .n = 16};
/// Each slot has tiles of its own, so nothing needs grouping.
constexpr Tile routed_tile{.m = 1, .n = 128};

void add_fallback(Draft& draft, Product product) {
  // It reads single elements, up to the very last row.
  product.a.aligned = product.b.aligned = false;
  const Loop loop{.shader = product.windows ? "conv/fallback" : "gemm/fallback",
                  .tile = product.routes ? routed_tile : only_tile,
                  .threads = only_tile.parts(),
                  .speed = draft.cost().speed(),
                  .longest_k = longest_k(draft.device(), 1),
                  .keeps_order = true};
  if (product.routes) return add_decoding_tiles(draft, product, loop);
  add_tiles(draft, with_weights_decoded(draft, product, DType::f32), loop);
}

class Fallback : public ProductFamily {
 public:
  Fallback()
      : ProductFamily({.name = "fallback",
                       .description = "one thread an output; any shape on any device",
                       .deterministic = true},
                      {&only_tile, 1}) {}

  [[nodiscard]] std::string variant_name(const Tile& /*tile*/) const override { return "fallback"; }
  [[nodiscard]] bool takes(const InputTypes& /*types*/) const override { return true; }
  [[nodiscard]] std::string device_obstacle(const Tile& /*tile*/, const InputTypes& /*types*/,
                                            const Capabilities& /*device*/) const override {
    return {};
  }
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const override {
    return {.rate = 4, .resident = estimated_residents(tile.parts(), 0, device)};
  }
  void add_passes(Draft& draft, const Tile& /*tile*/, const Product& product) const override {
    add_fallback(draft, product);
  }
};

}  // namespace

void add_epilogue_alone(Draft& draft, Product product) {
  // No input is read, so none needs decoding.
  product.b.type = product.a.type;
  add_fallback(draft, product);
}

const ProductFamily& fallback() {
  static const Fallback family;
  return family;
}

}  // namespace onegpu::planning
