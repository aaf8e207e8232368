// Packs a convolution's filters and images, so that eight channels of a tap are one aligned load.
#pragma once

#include <cstdint>

#include "planning/packing.hpp"

namespace onegpu::planning {

/// Adds the passes, and returns the same product over the packed operands. `step_k` is the depth
/// of the tile that will read them.
Product add_window_packing(Draft& draft, const Product& product, const Form& form,
                           std::uint32_t step_k);

}  // namespace onegpu::planning
