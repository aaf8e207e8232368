// What planners take from `fallback`.
#pragma once

#include "planning/draft.hpp"
#include "planning/product.hpp"

namespace onegpu::planning {

/// Adds the pass that stores a product of no terms.
void add_epilogue_alone(Draft& draft, Product product);

}  // namespace onegpu::planning
