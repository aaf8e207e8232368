// Finds the faults that a check on given data cannot see.
#pragma once

#include <vector>

#include "verify/compare.hpp"
#include "verify/marks.hpp"

namespace onegpu::app {

/// Those of the operation's subtle mistakes that would pass in nearly every element.
std::vector<Pattern> blind_spots(const Operation& operation, const Arrays& inputs,
                                 const Rules& rules);

}  // namespace onegpu::app
