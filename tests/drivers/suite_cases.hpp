// The cases of a suite, for planning.
#pragma once

#include <string>
#include <vector>

#include "ops/operation.hpp"
#include "suite/loader.hpp"

namespace onegpu::app {

/// Of a file or a built-in suite.
inline std::vector<Case> cases_of(const std::string& suite) {
  Loader loader;
  loader.load(suite);
  std::vector<Case> cases;
  for (const Entry& entry : loader.take()) {
    if (!entry.refusal) cases.push_back(entry.the_case);
  }
  return cases;
}

/// They force no variant.
inline KernelOptions default_options(const Case& the_case) {
  return {.mode = the_case.mode, .matrix_units = the_case.matrix_units};
}

inline Plan plan_for(const Case& the_case, const Capabilities& device, const KernelOptions& how) {
  return operation_of(the_case.problem)->plan(device, how);
}

}  // namespace onegpu::app
