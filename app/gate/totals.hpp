// The time of a whole model, before and after.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "gate/result_pair.hpp"

namespace onegpu::app {

/// The sum of count times median over those of a model's cases whose times have a ratio.
struct ComparedTotal {
  std::string model;
  double base_us = 0, new_us = 0;
  std::uint64_t calls = 0;
  std::size_t left_out = 0;  ///< The model's other cases.
};

/// One for each model that has such a case.
std::vector<ComparedTotal> compared_totals(std::span<const ResultPair> pairs);

}  // namespace onegpu::app
