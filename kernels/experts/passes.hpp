// The passes of a product that has routes. shaders/experts/routes.glsl explains how its tiles work.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "planning/tiling.hpp"

namespace onegpu::planning {

/// The shared memory in which a workgroup keeps its tile's slots.
std::uint32_t routes_bytes(const Tile& tile);

/// Calls `add` for the product, or if that is too large for one dispatch or for the scratch, for
/// one range of its tokens after another.
void add_token_ranges(Draft& draft, const Product& product,
                      const std::function<void(Draft&, const Product&)>& add);

/// Adds the pass that writes A as `type`, with each row padded to a multiple of `step`. With the
/// constants of B, the terms are in the order of shaders/experts/lane_order.glsl.
Product with_rows_converted(Draft& draft, Product product, DType type, std::uint64_t step,
                            const std::optional<Blocks>& lane_order = {});

/// Adds the loop, after the pass that groups the slots if it needs one. The loop's module is the
/// one of that name in shaders/experts/.
void add_routed_tiles(Draft& draft, const Product& product, Loop loop);

/// For a loop that reads f32 weights. It decodes block-quantised ones as it goes, in the module
/// whose name starts with "block_".
void add_decoding_tiles(Draft& draft, const Product& product, Loop loop);

}  // namespace onegpu::planning
