#include "verify/shrink.hpp"

#include <algorithm>

#include "onegpu/error.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {

Problem shrink(Problem problem, const std::function<bool(const Problem&)>& fails,
               std::chrono::seconds budget) {
  const auto deadline = std::chrono::steady_clock::now() + budget;
  const auto still_fails = [&](const Problem& simpler) {
    try {
      return std::chrono::steady_clock::now() < deadline && fails(simpler);
    } catch (const InvalidArgument&) {
      return false;
    } catch (const Unsupported&) {
      return false;
    }
  };
  // A round goes on from each step that it takes, so that one that fails to help is tried once a
  // round and not once a step.
  for (bool reduced = true; reduced;) {
    reduced = false;
    std::vector<Problem> steps = operation_of(problem)->simpler_problems();
    for (std::size_t i = 0; i < steps.size();) {
      if (!still_fails(steps[i])) {
        ++i;
        continue;
      }
      problem = steps[i];
      steps = operation_of(problem)->simpler_problems();
      reduced = true;
    }
  }
  return problem;
}

}  // namespace onegpu::app
