// Turns cases into results where a user's program does the computing. It needs no device.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "backend/backend.hpp"
#include "run/runner.hpp"

namespace onegpu::app {

/// As with Runner, what goes wrong is recorded in the result, and only Interrupted is thrown.
class BackendRunner {
 public:
  explicit BackendRunner(RunnerOptions options) : options_(std::move(options)) {}

  /// The program stays running for the next case.
  Result run(const Case& the_case, const GuestProgram& program);

 private:
  Result check_and_time(const Case& the_case, const GuestProgram& program);
  /// By the check of `other`, whose jobs are those of `the_case` but for their problem.
  Status status_as(Case other, Backend& backend, const Case& the_case) const;

  RunnerOptions options_;
  std::map<std::string, Backend> backends_;  ///< By their commands.
};

}  // namespace onegpu::app
