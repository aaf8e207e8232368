// The scores of a group of queries in double precision, and how far a fast kernel's may be off.
#pragma once

#include <vector>

#include "ops/attention/formula.hpp"

namespace onegpu::app::attention {

/// Of one query, for each key of its group's range.
struct Scores {
  std::vector<double> values;  ///< -Inf for a key that it does not see.
  std::vector<float> errors;
  double sink = 0;            ///< -Inf without sinks.
  bool may_overflow = false;  ///< In some order of a sum, or in a permitted rounding.
};

std::vector<Scores> scores_of(const Formula& formula, const Arrays& inputs,
                              const QueryGroup& group);

}  // namespace onegpu::app::attention
