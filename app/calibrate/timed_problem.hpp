// A problem with the measured times of some of its plans.
#pragma once

#include <memory>
#include <string>

#include "calibrate/timings.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {

struct TimedProblem {
  std::string id, op;
  std::shared_ptr<const Operation> operation;
  KernelOptions options;
  ChoiceTimes times;

  /// The variant's key in Profile::tiles.
  [[nodiscard]] std::string tile_key(const std::string& variant) const {
    return op + "/" + variant;
  }

  /// Throws InvalidArgument or Unsupported.
  [[nodiscard]] Plan plan(const Choice& choice, const Capabilities& device) const {
    KernelOptions forced = options;
    forced.variant = choice.variant;
    forced.slices = choice.slices;
    return operation->plan(device, forced);
  }
};

}  // namespace onegpu::app
