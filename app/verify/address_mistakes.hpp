// The mistakes that a kernel of any operation can make in where it reads and writes.
#pragma once

#include <optional>
#include <vector>

#include "verify/assumption.hpp"

namespace onegpu::app {

/// An offset, or a stride from row to row or from batch to batch, was ignored.
std::vector<Hypothesis> ignored_strides(const Operation& operation);

/// Looks around the block for the place where the output's values belong.
std::optional<Hypothesis> likeliest_shift(const Assumption& assumption, const Block& block,
                                          Tolerance tolerance);

/// What that costs, in multiply-adds of the reference.
inline constexpr double shift_search_cost = 0x1p25;

}  // namespace onegpu::app
