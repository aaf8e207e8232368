#include "ops/attention/permissions.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "arrays/array.hpp"
#include "ops/quantised/block_format.hpp"

namespace onegpu::app::attention {
namespace {

double relative_loss(const InputRounding& rounding) {
  return rounding.unit_roundoff() * (rounding.may_truncate ? 2 : 1);
}

/// Any device may take a subnormal f32 for zero, and some matrix units a subnormal f16.
float flushed_below(DType type) { return smallest_normal(type == DType::f16 ? type : DType::f32); }

bool changes_nothing(const InputRounding& rounding, DType type) {
  return !is_block(type) && traits(type).precision <= rounding.precision &&
         (type == DType::f16 || !rounding.f16_range);
}

void spread_peaks(std::span<float> magnitudes) {
  for (std::size_t start = 0; start < magnitudes.size(); start += run_weights) {
    const auto run =
        magnitudes.subspan(start).first(std::min(run_weights, magnitudes.size() - start));
    std::ranges::fill(run, std::ranges::max(run));
  }
}

/// The type in which weights meet V.
InputRounding value_rounding(const AttentionProblem& p) {
  const InputRounding own = InputRounding::of(is_block(p.type_v()) ? DType::f16 : p.type_v());
  return own.joined(InputRounding::of(p.narrow_to));
}

}  // namespace

InputSlice::InputSlice(DType type, InputRounding permitted)
    : type_(type), rounding_(changes_nothing(permitted, type) ? InputRounding{} : permitted) {}

void InputSlice::measure() {
  magnitudes.resize(values.size());
  std::ranges::transform(values, magnitudes.begin(), [](float x) { return std::abs(x); });
  losses.resize(values.size());
  std::ranges::transform(magnitudes, losses.begin(),
                         [least = flushed_below(type_)](float x) { return x < least ? x : 0; });
  for (std::size_t i = 0; !rounding_.exact() && i < values.size(); ++i) {
    losses[i] = std::max(losses[i], rounding_.largest_error(values[i]));
  }
  if (std::ranges::count(losses, 0.0F) == std::ssize(losses)) losses.clear();
  if (is_block(type_)) spread_peaks(magnitudes);
}

InputSlice k_slice(const AttentionProblem& p) {
  const InputRounding permitted = InputRounding::of(p.narrow_to);
  if (!is_block(p.type_k())) return {p.type_k(), permitted};
  return {p.type_k(), permitted.joined(InputRounding::of(p.type_q()))};
}

InputSlice v_slice(const AttentionProblem& p) {
  return {p.type_v(), is_block(p.type_v()) ? value_rounding(p) : InputRounding::of(p.narrow_to)};
}

std::vector<float> query_losses(const AttentionProblem& p, std::span<const float> query) {
  const InputRounding rounding = InputRounding::of(p.narrow_to);
  const double scale = std::abs(p.scale.value());
  std::vector<float> peaks(query.size());
  std::ranges::transform(query, peaks.begin(), [](float x) { return std::abs(x); });
  spread_peaks(peaks);
  std::vector<float> losses;
  for (std::size_t d = 0; d < query.size(); ++d) {
    const double size = std::abs(query[d]);
    const double smallest = size * std::min(1.0, scale);
    const double largest = size * std::max(1.0, scale * std::numbers::log2e);
    double loss = size * relative_loss(rounding);
    // Half a step of 8 bits, and the rounding of the step to f16.
    if (p.narrow_to == Narrowing::q8 && is_block(p.type_k()) && size > 0)
      loss += peaks[d] * (1.0 / 254 + 0x1p-10);
    if (size < flushed_below(p.type_q()) ||
        smallest < flushed_below(rounding.f16_range ? DType::f16 : DType::f32)) {
      loss = std::max(loss, size);
    }
    if (rounding.f16_range && largest > InputRounding::largest_f16)
      loss = std::numeric_limits<double>::infinity();
    losses.push_back(static_cast<float>(loss));
  }
  return losses;
}

WeightRounding::WeightRounding(const AttentionProblem& p)
    : relative_(relative_loss(value_rounding(p))), f16_range_(value_rounding(p).f16_range) {}

}  // namespace onegpu::app::attention
