// Looks for the mistakes, one or several, under which a wrong output would be right.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "verify/assumption.hpp"

namespace onegpu::app {

struct Explanation {
  std::vector<Hypothesis> mistakes;
  /// What is wrong even so, if they explain only a part.
  std::optional<Findings> rest;
};

/// Says where the wrong elements are. Empty if they form no pattern.
using Locating = std::function<std::string(const Findings&)>;

/// An explanation holds for all that `findings` checked. `known` are mistakes that the same kernel
/// has made on other data. Without `locate`, only one that leaves no rest will do.
Explanation explain(const Evidence& evidence, const Rules& rules, const Findings& findings,
                    const std::vector<Hypothesis>& known, const Locating& locate = nullptr);

}  // namespace onegpu::app
