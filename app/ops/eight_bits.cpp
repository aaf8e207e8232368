#include "ops/eight_bits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

#include "arrays/rewrite.hpp"
#include "ops/input_rounding.hpp"
#include "ops/random.hpp"

namespace onegpu::app {
namespace {

constexpr std::uint64_t run_terms = 32;
constexpr float largest_code = 127;
/// In steps: how far a code's f32 division or reciprocal can move it before it is rounded.
constexpr double code_slack = 8 * 0x1p-24 * largest_code;

double in_f16(double value) {
  return InputRounding::of(DType::f16).nearest(static_cast<float>(value));
}

/// What f16 can lose of any number within `reach` of `sum`.
double lost_in_f16(double sum, double reach) {
  const double largest = std::abs(sum) + reach;
  if (largest > InputRounding::largest_f16) return std::numeric_limits<double>::infinity();
  return std::min(0x1p-11 * largest + 0x1p-25, std::abs(in_f16(sum) - sum) + reach);
}

/// Returns the run's sum error.
double round_run(std::span<const float> values, float* rounded, float* errors) {
  double peak = 0;
  for (const float value : values) peak = std::max<double>(peak, std::abs(value));
  if (peak == 0) return 0;
  const double step = peak / largest_code;
  const double step_error = std::abs(in_f16(step) - step);
  double sum = 0, sum_of_codes = 0, undecided = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] == 0) continue;
    const double code = std::round(values[i] / step);
    const double to_code = std::abs(values[i] - code * step);
    const double drift = (std::abs(code) + 1) * step_error + 2 * code_slack * step;
    rounded[i] = static_cast<float>(code * in_f16(step));
    errors[i] = static_cast<float>(to_code + drift);
    sum += values[i];
    sum_of_codes += code;
    // So near a tie, a kernel may well take the other code.
    if (to_code + drift >= step / 2) undecided += step + step_error;
  }
  const double reach =
      std::abs(sum_of_codes * step - sum) + std::abs(sum_of_codes) * step_error + undecided;
  return reach + lost_in_f16(sum, reach);
}

}  // namespace

bool has_offset(DType weights) {
  using enum DType;
  constexpr std::array signed_levels{q8_0,    iq4_nl, iq4_xs, iq3_s, iq3_xxs,
                                     iq2_xxs, iq2_xs, iq2_s,  mxfp4, nvfp4};
  return is_block(weights) && std::ranges::count(signed_levels, weights) == 0;
}

void EightBitRounding::compute(const float* values, std::uint64_t rows, std::uint64_t depth) {
  for (auto* matrix : {&rounded, &errors, &sum_errors}) matrix->assign(rows * depth, 0);
  for (std::uint64_t row = 0; row < rows; ++row) {
    for (std::uint64_t k = 0; k < depth; k += run_terms) {
      const std::uint64_t at = row * depth + k;
      sum_errors[at] = static_cast<float>(
          round_run({values + at, std::min(run_terms, depth - k)}, &rounded[at], &errors[at]));
    }
  }
}

void make_signs_exact_in_8_bits(const Factor& factor, std::uint64_t depth, Arrays& inputs) {
  const std::uint64_t apart = factor.term_step();
  rewrite(inputs.at(factor.tensor), [=](std::uint64_t i, float sign) {
    const std::uint64_t k = i / apart % depth;
    const std::uint64_t run_start = k / run_terms * run_terms;
    const std::uint64_t marked =
        random_bits(0, i - (k - run_start) * apart) % std::min(run_terms, depth - run_start);
    return k == run_start + marked ? largest_code * sign : sign;
  });
}

void keep_8_bit_probe_terms(const Factor& factor, std::uint64_t depth, Arrays& inputs) {
  constexpr float step = 0x1p-6F;
  constexpr float peak = largest_code * step;
  constexpr float just_below_an_odd_code = (11 - 0x1p-7F) * step;
  rewrite(inputs.at(factor.tensor), [](std::uint64_t /*i*/, float /*x*/) { return 1.0F; });
  keep_terms(inputs, factor, [=](std::uint64_t row) {
    // The end of a sum is often code of its own, so every row has the last term.
    std::vector<KeptTerm> kept{{depth - 1, peak}};
    if (depth < 3) return kept;
    const std::uint64_t pair = random_bits(1, row) % ((depth - 1) / 2) * 2;
    kept.insert(kept.end(), {{pair, peak}, {pair + 1, just_below_an_odd_code}});
    if (const std::uint64_t k = pair ^ run_terms; k < depth) kept.push_back({k, 8 * peak});
    return kept;
  });
}

}  // namespace onegpu::app
