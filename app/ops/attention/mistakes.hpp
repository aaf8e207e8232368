// Names the mistake behind a wrong output of attention.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ops/attention/formula.hpp"
#include "ops/fault_catalogue.hpp"

namespace onegpu::app::attention {

/// A well-known mistake that gives another formula.
struct Misreading {
  std::string pattern, explanation;
  Formula formula;
};

/// About which keys a query sees.
std::vector<Misreading> misread_keys(const AttentionProblem& p);
/// About the steps from a product to a weight.
std::vector<Misreading> misread_scores(const AttentionProblem& p);

std::optional<Mistake> recognize(const AttentionProblem& p, const Symptom& symptom);

}  // namespace onegpu::app::attention
