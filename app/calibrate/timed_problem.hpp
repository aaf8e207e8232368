// A problem with the measured times of some of its plans.
#pragma once

#include <memory>
#include <string>

#include "calibrate/timings.hpp"
#include "model/describe.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {

/// A problem that would take longer is not timed.
inline constexpr double longest_call_us = 50e3;

inline Choice choice_of(const Plan& plan) { return {plan.variant, plan.slices}; }

struct TimedProblem {
  std::string id, op;
  std::shared_ptr<const Operation> operation;
  KernelOptions options;
  ChoiceTimes times;
  Case the_case;

  /// The variant's key in Profile::tiles.
  [[nodiscard]] std::string tile_key(const std::string& variant) const {
    return variant_key(op, variant);
  }

  /// Throws InvalidArgument or Unsupported.
  [[nodiscard]] Plan plan(const Choice& choice, const Capabilities& device) const {
    KernelOptions forced = options;
    forced.variant = choice.variant;
    forced.slices = choice.slices;
    return operation->plan(device, forced);
  }
};

/// With no times yet.
inline TimedProblem timed_problem(const Case& the_case) {
  return {.id = case_id(the_case),
          .op = std::string(operation_name(the_case.problem)),
          .operation = operation_of(the_case.problem),
          .options = the_case.kernel_options(),
          .the_case = the_case};
}

}  // namespace onegpu::app
