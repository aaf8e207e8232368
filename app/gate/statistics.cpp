#include "gate/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace onegpu::app {

std::vector<double> sorted(std::vector<double> values) {
  std::ranges::sort(values);
  return values;
}

double quantile(const std::vector<double>& values, double fraction) {
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   position - static_cast<double>(below));
}

double median(std::vector<double> values) { return quantile(sorted(std::move(values)), 0.5); }

double alarm_quantile(std::size_t tests) {
  constexpr double false_alarm_rate = 0.001;
  const double probability = false_alarm_rate / std::max(1.0, static_cast<double>(tests));
  double low = 0;
  double high = 10;
  while (high - low > 1e-6) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) / 2 > probability ? low : high) = middle;
  }
  return low;
}

}  // namespace onegpu::app
