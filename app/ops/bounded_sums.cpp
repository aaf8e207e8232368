#include "ops/bounded_sums.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "ops/quantised/block_format.hpp"

namespace onegpu::app {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double smallest_f32 = std::numeric_limits<float>::min();
constexpr double largest_f32 = std::numeric_limits<float>::max();

/// Matrix units align a subnormal f16 as if it were the smallest normal one, and any device may
/// take a subnormal f32 for zero. Each counts as so large that the bound covers that.
auto magnitude_in(DType type) {
  const float normal = smallest_normal(type == DType::f16 ? type : DType::f32);
  const float subnormal = type == DType::f16 ? normal : normal * 0x1p20F;
  return [=](float value) {
    const float magnitude = std::abs(value);
    const float least = magnitude > 0 ? subnormal : 0;
    return magnitude < normal ? least : magnitude;
  };
}

InputRounding rounding_of(const Factor& factor, const Formula& formula) {
  const InputRounding permitted = InputRounding::of(formula.narrow_to);
  if (is_block(factor.type)) return permitted.joined(InputRounding::of(formula.left.type));
  const bool may_flush = formula.may_flush_f16 && factor.type == DType::f16;
  return may_flush ? permitted.joined(InputRounding::of(DType::f16)) : permitted;
}

}  // namespace

BoundedSums::BoundedSums(const Formula& formula, VectorLevel level)
    : formula_(formula),
      left_(rounding_of(formula.left, formula)),
      right_(rounding_of(formula.right, formula)),
      exact_(fused_kernel(level)),
      magnitudes_(exact_),
      input_errors_(exact_),
      nearest_(exact_),
      cruder_(exact_),
      squares_(exact_),
      in_8_bits_(exact_),
      squared_errors_(exact_) {}

void BoundedSums::reset(const Block& block, Tolerance tolerance) {
  block_ = block;
  tolerance_ = tolerance;
  terms_ = 0;
  exact_.reset(block);
  magnitudes_.reset(block);
  if (rounds_inputs()) input_errors_.reset(block);
  if (!likely()) return;
  paths_.assign(block.size(), {});
  for (auto* sums : {&nearest_, &cruder_, &squares_, &in_8_bits_, &squared_errors_}) {
    sums->reset(block);
  }
}

void BoundedSums::add(const Slice& slice) {
  terms_ += static_cast<double>(slice.depth);
  if (tolerance_ == Tolerance::probe) terms_ = std::min<double>(terms_, probe_terms);
  exact_.add(slice, std::identity(), std::identity());
  if (formula_.has_integer_inputs()) return;
  add_magnitudes(slice);
  if (rounds_inputs()) add_input_errors(slice);
  if (!likely()) return;
  extend_paths();
  const auto square = [](double x) { return x * x; };
  if (rounds_inputs() || sums_in_f16()) squares_.add(slice, square, square);
}

/// A kernel may sum a block's codes and its offset apart, and those sums can be far larger than a
/// weight in which they cancel. So each weight counts as the largest of its run.
void BoundedSums::add_magnitudes(Slice slice) {
  if (is_block(formula_.right.type)) {
    const std::uint64_t columns = block_.columns;
    block_peaks_.assign(slice.depth * columns, 0);
    for (std::uint64_t start = 0; start < slice.depth; start += run_weights) {
      float* peaks = &block_peaks_[start * columns];
      for (std::uint64_t k = start; k < start + run_weights; ++k) {
        for (std::uint64_t j = 0; j < columns; ++j) {
          peaks[j] = std::max(peaks[j], std::abs(slice.right[k * columns + j]));
        }
      }
      for (std::uint64_t k = 1; k < run_weights; ++k)
        std::copy_n(peaks, columns, peaks + k * columns);
    }
    slice.right = block_peaks_.data();
  }
  magnitudes_.add(slice, magnitude_in(formula_.left.type), magnitude_in(formula_.right.type));
}

/// With errors e and f, a product errs by at most |a| f + e (|b| + f).
void BoundedSums::add_input_errors(const Slice& slice) {
  const InputRounding left = left_;
  const InputRounding right = right_;
  input_errors_.add(
      slice, [](float a) { return std::abs(a); }, [=](float b) { return right.largest_error(b); });
  if (may_round_to_8_bits(formula_)) {
    add_8_bit_errors(slice);
  } else if (!left.exact()) {
    input_errors_.add(
        slice, [=](float a) { return left.largest_error(a); },
        [=](float b) { return double{std::abs(b)} + right.largest_error(b); });
  }
  if (!likely()) return;
  nearest_.add(
      slice, [=](float a) { return left.nearest(a); }, [=](float b) { return right.nearest(b); });
  cruder_.add(
      slice, [=](float a) { return left.cruder(a); }, [=](float b) { return right.cruder(b); });
}

/// A kernel may multiply the codes of the weights, and their offset, each with a sum of its own.
/// The offset is taken to be at most twice the largest weight of its run.
void BoundedSums::add_8_bit_errors(const Slice& slice) {
  eight_bits_.compute(slice.left, block_.rows, slice.depth);
  for (std::size_t i = 0; i < eight_bits_.errors.size(); ++i) {
    eight_bits_.errors[i] = std::max(eight_bits_.errors[i], left_.largest_error(slice.left[i]));
  }
  const auto add_errors = [&](const Slice& errors, auto weight) {
    input_errors_.add(errors, std::identity(), weight);
    if (!likely()) return;
    squared_errors_.add(
        errors, [](double e) { return e * e; }, [=](float b) { return weight(b) * weight(b); });
  };
  add_errors({eight_bits_.errors.data(), slice.right, slice.depth},
             [right = right_](float b) { return double{std::abs(b)} + right.largest_error(b); });
  if (has_offset(formula_.right.type)) {
    add_errors({eight_bits_.sum_errors.data(), block_peaks_.data(), slice.depth},
               [](double peak) { return 2 * peak; });
  }
  if (!likely()) return;
  in_8_bits_.add({eight_bits_.rounded.data(), slice.right, slice.depth}, std::identity(),
                 std::identity());
}

void BoundedSums::extend_paths() {
  for (std::uint64_t i = 0; i < block_.rows; ++i) {
    for (std::uint64_t j = 0; j < block_.columns; ++j) {
      Path& path = paths_[i * block_.columns + j];
      const double now = exact_.at(i, j);
      path = {now, std::max(path.peak, std::abs(now)), path.distance + std::abs(now - path.last)};
    }
  }
}

Bounded BoundedSums::at(std::uint64_t i, std::uint64_t j) const {
  const double value = exact_.at(i, j);
  if (formula_.has_integer_inputs() || std::isnan(value)) return {value, 0};
  if (std::isinf(value)) {
    // It may meet an input that was rounded to zero, or a partial sum that has overflowed.
    const bool may_be_nan = rounds_inputs() || sums_in_f16() || is_block(formula_.right.type);
    return {value, may_be_nan ? infinity : 0};
  }
  const double in_inputs = rounds_inputs() ? lost_in_inputs(i, j) : 0;
  const double magnitude = magnitudes_.at(i, j) + in_inputs;
  // An input that overflows its narrower type has an infinite error, and times zero that is NaN.
  if (std::isnan(magnitude) || magnitude > largest_f32) return {value, infinity};
  return {value, in_inputs + lost_in_f32_sums(i, j, magnitude) +
                     (sums_in_f16() ? lost_in_f16_sums(i, j, magnitude) : 0)};
}

double BoundedSums::lost_in_inputs(std::uint64_t i, std::uint64_t j) const {
  const double worst = input_errors_.at(i, j);
  if (!likely() || !std::isfinite(worst)) return worst;
  const double value = exact_.at(i, j);
  const double if_all_are_rounded =
      std::max(std::abs(nearest_.at(i, j) - value), std::abs(cruder_.at(i, j) - value));
  const double if_some_are =
      2 * (left_.unit_roundoff() + right_.unit_roundoff()) * std::sqrt(squares_.at(i, j));
  const double if_in_8_bits =
      may_round_to_8_bits(formula_)
          ? std::abs(in_8_bits_.at(i, j) - value) + 6 * std::sqrt(squared_errors_.at(i, j))
          : 0;
  return std::min(worst, if_all_are_rounded + if_some_are + if_in_8_bits);
}

double BoundedSums::lost_in_f32_sums(std::uint64_t i, std::uint64_t j, double magnitude) const {
  double roundings = 4 * (terms_ + 4) * magnitude;
  if (likely() && magnitude > 0) {
    const Path& path = paths_[i * block_.columns + j];
    const double one_sidedness = path.distance / magnitude;
    roundings =
        std::min(roundings, 16 * magnitude + terms_ * path.peak * (0.125 + 3 * one_sidedness));
  }
  return unit_roundoff * roundings + 2 * terms_ * smallest_f32;
}

double BoundedSums::lost_in_f16_sums(std::uint64_t i, std::uint64_t j, double magnitude) const {
  constexpr double f16_roundoff = 0x1p-11;
  double peak = magnitude;
  double roundings = terms_ * magnitude;
  double flushes = 2 * terms_;
  if (likely() && magnitude > 0) {
    // Another order has other partial sums, so the peak is at least what a random walk reaches.
    const double own_peak = paths_[i * block_.columns + j].peak;
    peak = std::min(magnitude, std::max(own_peak, 3 * std::sqrt(squares_.at(i, j))));
    const double one_sidedness = own_peak / magnitude;
    const double steps = 4 + 2 * std::sqrt(terms_) + terms_ * one_sidedness * one_sidedness;
    roundings = std::min(roundings, peak * steps);
    flushes = std::min(flushes, steps);
  }
  const double lost = f16_roundoff * roundings + flushes * InputRounding::smallest_f16;
  return peak + lost > InputRounding::largest_f16 ? infinity : lost;
}

}  // namespace onegpu::app
