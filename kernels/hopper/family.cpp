#include "hopper/family.hpp"

#include <algorithm>

namespace onegpu::planning {
namespace {

/// A thread that multiplies for each column, and a warpgroup that loads.
constexpr std::uint32_t threads_of(const Tile& tile) { return tile.n + 128; }

FamilyFacts for_hopper(FamilyFacts facts) {
  facts.matrix_units = true;
  facts.portable = false;
  return facts;
}

}  // namespace

HopperFamily::HopperFamily(FamilyFacts facts, std::span<const Tile> tiles)
    : ProductFamily(for_hopper(facts), tiles) {}

std::string HopperFamily::device_obstacle(const Tile& tile, const InputTypes& /*types*/,
                                          const Capabilities& device) const {
  if (!device.hopper_ptx) return "needs an NVIDIA Hopper that launches PTX, and a build with nvcc";
  return unmet({.threads = threads_of(tile)}, device);
}

bool HopperFamily::is_candidate(const Tile& /*tile*/, const Product& product) const {
  // A thinner product only streams its large operand, which GLSL does with a cheaper launch.
  return std::min(product.m(), product.n()) > 32;
}

TileSpeed HopperFamily::estimated_speed(const Tile& tile, const Capabilities& /*device*/) const {
  return {.rate = rate(tile), .resident = 1};
}

Loop hopper_loop(const Draft& draft, const std::string& kernel, Tile tile, DType type) {
  TileSpeed speed = draft.cost().speed();
  if (is_integer(type)) {
    tile.k *= 2;
    speed.rate *= 2;
  }
  return {
      .shader = "hopper/" + kernel + "." + std::to_string(tile.m) + "x" + std::to_string(tile.n),
      .tile = tile,
      .threads = threads_of(tile),
      .speed = speed,
      .longest_k = longest_k(draft.device(), tile.k),
      .placing = Placing::known_layer,
      .complete = [](Dispatch& dispatch) { dispatch.kernel.ptx = true; }};
}

}  // namespace onegpu::planning
