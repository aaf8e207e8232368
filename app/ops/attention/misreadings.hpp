// The well-known mistakes of attention that amount to another formula.
#pragma once

#include <string>
#include <vector>

#include "ops/attention/formula.hpp"

namespace onegpu::app::attention {

struct Misreading {
  std::string pattern, explanation;
  Formula formula;
};

/// About which keys a query sees.
std::vector<Misreading> misread_keys(const AttentionProblem& p);
/// About the steps from a product to a weight.
std::vector<Misreading> misread_scores(const AttentionProblem& p);

}  // namespace onegpu::app::attention
