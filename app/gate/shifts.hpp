// Steps and slow drift in one series of times. docs/internals/statistics.md gives the method.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace onegpu::app {

struct Shift {
  std::size_t first = 0, last = 0;  ///< The first time that shows it, and the first with all of it.
  double before_us = 0, after_us = 0;

  [[nodiscard]] bool is_step() const { return first == last; }
};

struct ShiftSearch {
  double threshold = 0;     ///< The least change that counts, as a fraction.
  double sample_noise = 0;  ///< Stands in for the noise between runs while there are few of them.
  std::size_t series = 1;   ///< How many are searched, each of which may raise a false alarm.
};

/// In their order. The times must be positive.
std::vector<Shift> find_shifts(std::span<const double> times_us, const ShiftSearch& search);

}  // namespace onegpu::app
