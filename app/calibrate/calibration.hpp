// Chooses what to time, and fits a profile to it. docs/internals/cost-model.md gives the method.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "calibrate/timed_problem.hpp"
#include "calibrate/timings.hpp"
#include "model/case.hpp"
#include "onegpu/profile.hpp"

namespace onegpu::app {

/// All that a calibration needs of a device.
struct PlanTimer {
  /// Compiles them ahead, so that the device does not idle between two times. Returns how many it
  /// came to while `go_on` was true.
  std::function<std::size_t(std::span<const Plan>, const std::function<bool()>& go_on)> compile;
  /// Of the plans of one problem, in microseconds. A time is 0, or all are absent, if not taken.
  std::function<std::vector<double>(const TimedProblem&, std::span<const Plan>)> time;
};

struct Calibration {
  Profile profile;
  Timings timings;
  std::size_t problems = 0, plans = 0;  ///< Those that it was fitted to.
  /// Among the plans that were timed, the time of the profile's choice over that of the fastest.
  double mean_ratio = 1, worst_ratio = 1;
  std::string worst_case;
};

using Seconds = std::chrono::duration<double>;

/// Times the plans that `known` lacks, for as long as the budget lasts. The cases should start with
/// small ones. It passes over what would take this device long.
Calibration calibrate(const Timings& known, std::span<const Case> cases, const PlanTimer& timer,
                      Seconds budget);

/// Fits to the times that `known` has of the cases, and needs no device.
Calibration refit(const Timings& known, std::span<const Case> cases, Seconds budget);

}  // namespace onegpu::app
