#include "gate/segments.hpp"

#include <algorithm>
#include <limits>

namespace onegpu::app {
namespace {

/// Fewer values lie on a slope by chance, or as two steps.
constexpr double shortest_slope = 4;

/// Of the values before an index.
struct Sums {
  double values = 0, squares = 0, by_index = 0;
};

struct Fit {
  Segment segment;
  double cost = std::numeric_limits<double>::infinity();
};

Fit fit_line(std::span<const Sums> sums, std::size_t first, std::size_t last, double penalty) {
  const Sums& before = sums[first];
  const Sums& after = sums[last + 1];
  const auto count = static_cast<double>(last - first + 1);
  const double sum = after.values - before.values;
  const double mean = sum / count;
  const double level_error = after.squares - before.squares - sum * mean;
  const Fit level{{first, last, mean, mean}, level_error + penalty};
  if (count < shortest_slope) return level;

  const double middle = static_cast<double>(first + last) / 2;
  const double covariance = after.by_index - before.by_index - middle * sum;
  const double slope = covariance * 12 / (count * (count * count - 1));
  const double gain = slope * covariance - penalty;
  const double half_rise = slope * (count - 1) / 2;
  return gain > 0 ? Fit{{first, last, mean - half_rise, mean + half_rise}, level.cost - gain}
                  : level;
}

}  // namespace

std::vector<Segment> fit_segments(std::span<const double> values, double penalty) {
  std::vector<Sums> sums(values.size() + 1);
  for (std::size_t i = 0; i < values.size(); ++i) {
    sums[i + 1] = {sums[i].values + values[i], sums[i].squares + values[i] * values[i],
                   sums[i].by_index + static_cast<double>(i) * values[i]};
  }
  // best[n] is the cost of the first n values, and the last segment of their best fit.
  std::vector<Fit> best(values.size() + 1);
  best[0].cost = 0;
  for (std::size_t last = 0; last < values.size(); ++last) {
    for (std::size_t first = 0; first <= last; ++first) {
      Fit fit = fit_line(sums, first, last, penalty);
      fit.cost += best[first].cost;
      if (fit.cost < best[last + 1].cost) best[last + 1] = fit;
    }
  }
  std::vector<Segment> segments;
  for (std::size_t count = values.size(); count > 0; count = segments.back().first) {
    segments.push_back(best[count].segment);
  }
  std::ranges::reverse(segments);
  return segments;
}

}  // namespace onegpu::app
