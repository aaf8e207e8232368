// A GPU lowers its clock when it idles, and takes hundreds of milliseconds of load to raise it.
// Vulkan does not tell the clock, so it is read from the time of a fixed piece of work.
#pragma once

#include <functional>
#include <limits>

#include "model/result.hpp"

namespace onegpu::app {

/// Below this share of the best clock seen, a time is not the device's own.
inline constexpr double lowest_trusted_clock = 0.8;

class ClockWatch {
 public:
  /// `burst` keeps the device busy with the same work each time, and returns the microseconds.
  explicit ClockWatch(std::function<double()> burst) : burst_(std::move(burst)) {}

  /// Raises the clock, measures, and does both again if the clock fell meanwhile.
  Timing at_full_speed(const std::function<Timing()>& measure);

 private:
  void raise(bool patiently);
  double read();

  std::function<double()> burst_;
  double best_us_ = std::numeric_limits<double>::infinity();
  double reachable_us_ = 0;  ///< What the last long warm-up came to; 0 before the first.
};

}  // namespace onegpu::app
