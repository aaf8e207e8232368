#include "measure/clock.hpp"

#include <algorithm>

namespace onegpu::app {
namespace {

/// An H100 decides on its clock about every 280 ms, and the first such span may be half idle.
constexpr double long_warm_up_us = 600e3;
constexpr double same_clock = 1.05;
constexpr int attempts = 3;

}  // namespace

double ClockWatch::read() {
  const double us = burst_();
  best_us_ = std::min(best_us_, us);
  return us;
}

void ClockWatch::raise(bool patiently) {
  double fastest = std::numeric_limits<double>::infinity();
  for (double spent = 0; spent < long_warm_up_us;) {
    const double us = read();
    fastest = std::min(fastest, us);
    spent += us;
    if (!patiently && us <= same_clock * reachable_us_) {
      // A device that is hot or shared may never reach its best again, so that is not waited for.
      reachable_us_ = std::min(reachable_us_, us);
      return;
    }
  }
  reachable_us_ = fastest;
}

Timing ClockWatch::at_full_speed(const std::function<Timing()>& measure) {
  for (int attempt = 1;; ++attempt) {
    raise(attempt > 1 || reachable_us_ * lowest_trusted_clock > best_us_);
    Timing timing = measure();
    const double after = read();
    timing.relative_clock = best_us_ / std::max(after, reachable_us_);
    if (after * lowest_trusted_clock <= reachable_us_ || attempt == attempts) return timing;
  }
}

}  // namespace onegpu::app
