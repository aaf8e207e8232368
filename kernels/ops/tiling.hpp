// Deals a product out to workgroups: in tiles, and along k where the tiles are too few or too long.
#pragma once

#include "ops/draft.hpp"
#include "ops/product.hpp"
#include "ops/variant.hpp"

namespace onegpu::ops {

/// Sets the constants of the variant's tile and arithmetic.
void specialize(Product& product, const Draft& draft, const Variant& variant);

/// Adds the passes that compute and store `product`, whose operands are ready for the engine.
void add_tiles(Draft& draft, Product product, Variant variant);

/// Adds the pass that stores a product of no terms.
void add_epilogue(Draft& draft, Product product);

/// Adds the plain pass that stores what a split product left out. `product` has the f32 operands.
void add_repair(Draft& draft, Product product);

}  // namespace onegpu::ops
