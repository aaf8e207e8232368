// The weights of box and Gaussian filters, and the factors of separable custom ones.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "onegpu/error.hpp"
#include "onegpu/filter.hpp"

namespace onegpu {
namespace {

/// e^-x for x >= 0, from operations that IEEE 754 defines to the last bit, as std::exp is not.
double decay(double x) {
  // Beyond this a weight is under 2^-46 of the centre's, and products of two could be subnormal.
  constexpr double negligible = 32;
  constexpr int halvings = 6;
  constexpr int terms = 16;
  if (x > negligible) return 0;
  const double small = x / (1 << halvings);
  double series = 1;
  for (int n = terms; n > 0; --n) series = 1 + series * small / n;
  for (int i = 0; i < halvings; ++i) series *= series;
  return 1 / series;
}

std::vector<float> blur_weights(const FilterProblem& p) {
  std::vector<double> heights(2 * p.radius + 1, 1);
  double total = 0;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (p.kind == FilterKind::gaussian) {
      const double distance = (static_cast<double>(i) - static_cast<double>(p.radius)) / p.sigma;
      heights[i] = decay(distance * distance / 2);
    }
    total += heights[i];
  }
  std::vector<float> weights;
  weights.reserve(heights.size());
  for (const double height : heights) weights.push_back(static_cast<float>(height / total));
  return weights;
}

/// The row of the largest weight, and its column divided by that weight.
std::optional<FilterFactors> separate(const FilterProblem& p) {
  const auto largest = std::ranges::max_element(p.weights, {}, [](float w) { return std::abs(w); });
  const auto pivot = static_cast<std::size_t>(largest - p.weights.begin());
  const auto row = largest - static_cast<std::ptrdiff_t>(pivot % p.kernel_w);
  FilterFactors factors{.across = {row, row + static_cast<std::ptrdiff_t>(p.kernel_w)}};
  for (std::size_t i = 0; i < p.kernel_h; ++i) {
    const float down =
        *largest == 0 ? 0 : p.weights[i * p.kernel_w + pivot % p.kernel_w] / *largest;
    if (down != 0 && std::abs(down) < std::numeric_limits<float>::min()) return {};
    for (std::size_t j = 0; j < p.kernel_w; ++j) {
      const double weight = p.weights[i * p.kernel_w + j];
      const double product = static_cast<double>(down) * factors.across[j];
      if (std::abs(product - weight) > separable_tolerance * std::abs(weight)) return {};
    }
    factors.down.push_back(down);
  }
  return factors;
}

}  // namespace

std::optional<FilterFactors> filter_factors(const FilterProblem& problem) {
  const FilterProblem p = resolve(problem);
  if (p.kind != FilterKind::custom) {
    const std::vector<float> weights = blur_weights(p);
    const std::vector<float> identity{1};
    return FilterFactors{p.axis == FilterAxis::y ? identity : weights,
                         p.axis == FilterAxis::x ? identity : weights};
  }
  if (p.weights.empty()) throw InvalidArgument("weights", "kind is custom, but has no weights");
  return separate(p);
}

}  // namespace onegpu
