// What other families take from `plain`.
#pragma once

#include "families/family.hpp"
#include "planning/tiling.hpp"

namespace onegpu::planning {

Needs plain_needs(const Tile& tile);
TileSpeed plain_speed(const Tile& tile, const Capabilities& device);
Loop plain_loop(const Draft& draft, const Tile& tile, const Product& product);

/// After a product of scaled operands, adds the pass that computes the outputs whose inputs did not
/// suit scaling, from the operands of `original`. After any other it adds nothing.
void add_repair(Draft& draft, Product original, const Product& scaled);

}  // namespace onegpu::planning
