// Packs a convolution's filters and images, so that eight channels of a tap are one aligned load.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "planning/packing.hpp"

namespace onegpu::planning {

/// Adds the passes, and returns the same products over the packed operands. They all read the same
/// images, which are packed once. `step_k` is the depth of the tile that will read them.
std::vector<Product> add_window_packing(Draft& draft, std::span<const Product> phases,
                                        const Form& form, std::uint32_t step_k);

}  // namespace onegpu::planning
