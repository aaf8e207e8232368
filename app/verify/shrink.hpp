// Reduces a failing problem to a small one that still fails.
#pragma once

#include <chrono>
#include <functional>

#include "model/case.hpp"

namespace onegpu::app {

/// Takes simpler problems for as long as one of them `fails` and there is time left. `fails` may
/// throw InvalidArgument or Unsupported, which count as no.
Problem shrink(Problem problem, const std::function<bool(const Problem&)>& fails,
               std::chrono::seconds budget = std::chrono::seconds(120));

}  // namespace onegpu::app
