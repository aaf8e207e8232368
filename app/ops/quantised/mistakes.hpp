// The classic mistakes of products with block-quantised weights.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ops/fault_catalogue.hpp"
#include "ops/formula.hpp"
#include "ops/quantised/block_format.hpp"

namespace onegpu::app {

/// The right factor of the formula has a block type. The formula must outlive the result.
std::vector<Mistake> block_mistakes(const Formula& formula);

/// Rounds the left factor to -127..127 times a step that `group` consecutive terms share, and that
/// is kept in `step_type`.
std::function<void(Arrays&)> rounding_to_8_bits(const Formula& formula, std::uint64_t group,
                                                DType step_type);

}  // namespace onegpu::app
