// Cutting a series of values into level and sloping stretches.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace onegpu::app {

/// A straight line through the values from `first` to `last`.
struct Segment {
  std::size_t first = 0, last = 0;
  double start = 0, end = 0;  ///< The line at those two. Equal in a level segment.

  [[nodiscard]] std::size_t size() const { return last - first + 1; }
};

/// The segments with the least squared error, where each cut and each slope costs `penalty` more.
std::vector<Segment> fit_segments(std::span<const double> values, double penalty);

}  // namespace onegpu::app
