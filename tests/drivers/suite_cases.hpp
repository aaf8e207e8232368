// The cases of a suite, for planning.
#pragma once

#include <string>
#include <vector>

#include "ops/operation.hpp"
#include "suite/loader.hpp"
#include "suite/suite_reader.hpp"

namespace onegpu::app {

/// Of a file or a built-in suite.
inline std::vector<Case> cases_of(const std::string& suite) {
  Loader loader;
  InputFile file(suite);
  loader.load(file, [](InputFile& text, Loader& into) { read_yaml(text, into); });
  std::vector<Case> cases;
  for (const Entry& entry : loader.take()) {
    if (!entry.refusal) cases.push_back(entry.the_case);
  }
  return cases;
}

/// They force no variant.
inline KernelOptions default_options(const Case& the_case) {
  KernelOptions options = the_case.kernel_options();
  options.variant.clear();
  return options;
}

inline Plan plan_for(const Case& the_case, const Capabilities& device, const KernelOptions& how) {
  return operation_of(the_case.problem)->plan(device, how);
}

}  // namespace onegpu::app
