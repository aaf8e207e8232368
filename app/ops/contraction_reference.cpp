// The CPU reference of a Contraction: sums, then epilogue. See docs/internals/error-bounds.md.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "ops/block_sums.hpp"
#include "ops/contraction.hpp"
#include "ops/epilogue.hpp"
#include "ops/range_data.hpp"

namespace onegpu::app {
namespace {

constexpr double smallest_f32 = std::numeric_limits<float>::min();
constexpr double largest_f32 = std::numeric_limits<float>::max();
/// From this error of its argument on, an activation's own slope is worth its cost.
constexpr double coarse_bound = 0x1p-6;

class ContractionReference final : public Reference {
 public:
  ContractionReference(const Contraction& operation, Formula formula, const Arrays& inputs,
                       VectorLevel level)
      : formula_(std::move(formula)),
        inputs_(inputs),
        sums_(operation, formula_, inputs, level),
        addends_(formula_.addends.size()) {}

  void evaluate(const Block& block, Tolerance tolerance, Expected& expected) override {
    settle(tolerance);
    sums_.compute(block, in_f32_ ? Tolerance::none : exact_tolerance());
    const bool has_magnitudes = !in_f32_ && !formula_.has_integer_inputs();
    expected.values.resize(block.size());
    expected.bounds.resize(block.size());
    expected.magnitudes.resize(has_magnitudes ? block.size() : 0);
    peak_ = 0;
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      read_epilogue_row(block, i);
      for (std::uint64_t j = 0; j < block.columns; ++j) {
        const std::uint64_t index = i * block.columns + j;
        const Bounded result = finish(i, j);
        expected.values[index] = result.value;
        expected.bounds[index] = result.bound;
        if (has_magnitudes) expected.magnitudes[index] = magnitude_of_terms(i, j);
      }
    }
    expected.peak = peak_;
  }

 private:
  /// Decides how the sums are made. Those of signs are exact in f32, which is the cheaper way.
  void settle(Tolerance tolerance) {
    const bool signs = tolerance == Tolerance::integers || tolerance == Tolerance::epilogue;
    tolerance_ = tolerance == Tolerance::range ? Tolerance::probe : tolerance;
    const bool is_normwise = tolerance == Tolerance::range && formula_.alpha != 0;
    sum_allowance_ = is_normwise ? normwise_share * largest_range_product(formula_) : 0;
    in_f32_ = !formula_.has_integer_inputs() && (tolerance == Tolerance::none || signs);
    // Not 0: some matrix units are inexact even on small integers.
    sign_sum_bound_ = 0.25;
    if (tolerance == Tolerance::epilogue && formula_.alpha != 0) {
      sign_sum_bound_ = 0x1p-13 * formula_.curve_spread() / std::abs(formula_.alpha);
    }
  }

  /// Sums of integers are exact whatever the tolerance.
  [[nodiscard]] Tolerance exact_tolerance() const {
    return formula_.has_integer_inputs() ? Tolerance::worst_case : tolerance_;
  }

  [[nodiscard]] bool scaled() const { return formula_.scales && formula_.alpha != 0; }

  void read_epilogue_row(const Block& block, std::uint64_t i) {
    for (std::size_t a = 0; a < addends_.size(); ++a) {
      addends_[a].resize(block.columns);
      formula_.addends[a].read(inputs_, formula_.extent, block, i, addends_[a].data());
    }
    if (!scaled()) return;
    row_scale_ = inputs_.at("scale_a").get((block.row + i) / formula_.rows_a_left_row);
    column_scales_.resize(block.columns);
    const std::uint64_t expert = formula_.right_plane(inputs_, 0, block.row + i);
    inputs_.at("scale_b").read(expert * formula_.extent.columns + block.column, 1, block.columns,
                               column_scales_.data());
  }

  Bounded finish(std::uint64_t i, std::uint64_t j) {
    const Bounded sum =
        in_f32_ ? Bounded{sums_.textbook(i, j), sign_sum_bound_} : sums_.exact(i, j);
    if (formula_.output == DType::s32) return sum;
    if (tolerance_ == Tolerance::none) return {finish_in_f32(static_cast<float>(sum.value), j)};
    return finish_exactly(formula_.has_integer_inputs() ? converted(sum.value, j) : sum, j);
  }

  [[nodiscard]] double magnitude_of_terms(std::uint64_t i, std::uint64_t j) const {
    double magnitude = std::abs(formula_.alpha) * sums_.magnitude(i, j);
    for (std::size_t a = 0; a < addends_.size(); ++a) {
      magnitude += std::abs(double{formula_.addends[a].scale} * addends_[a][j]);
    }
    return magnitude;
  }

  [[nodiscard]] float finish_in_f32(float value, std::uint64_t j) const {
    if (scaled()) value = value * row_scale_ * column_scales_[j];
    value *= formula_.alpha;
    const auto add_addends = [&](bool after_activation) {
      for (std::size_t a = 0; a < addends_.size(); ++a) {
        const Addend& addend = formula_.addends[a];
        if (addend.after_activation != after_activation) continue;
        value += addend.scale == 1 ? addends_[a][j] : addend.scale * addends_[a][j];
      }
    };
    add_addends(false);
    if (formula_.activation.kind != ActivationKind::none)
      value = activate(formula_.activation, value);
    add_addends(true);
    return value;
  }

  /// An integer sum, made an f32 and multiplied by its scales. Each of those steps rounds once.
  [[nodiscard]] Bounded converted(double sum, std::uint64_t j) const {
    if (!scaled()) return {sum, std::abs(sum - static_cast<float>(sum))};
    const double value = sum * row_scale_ * column_scales_[j];
    if (!std::isfinite(value)) return {value, 0};
    const double largest_step =
        std::abs(sum) * (1 + std::abs(row_scale_) + std::abs(column_scales_[j]));
    if (std::max(largest_step, std::abs(value)) > largest_f32) {
      return {value, std::numeric_limits<double>::infinity()};
    }
    return {value, 3 * unit_roundoff * std::abs(value) + largest_step * smallest_f32};
  }

  Bounded finish_exactly(Bounded sum, std::uint64_t j) {
    const double alpha = formula_.alpha;
    Bounded result{alpha * sum.value, std::abs(alpha) * (sum.bound + sum_allowance_)};
    double magnitude = std::abs(result.value) + result.bound;
    double underflow = 4 * smallest_f32;
    double late = 0;
    for (std::size_t a = 0; a < addends_.size(); ++a) {
      const double scale = formula_.addends[a].scale;
      (formula_.addends[a].after_activation ? late : result.value) += scale * addends_[a][j];
      magnitude += std::abs(scale * addends_[a][j]);
      underflow += std::abs(scale) * smallest_f32;
    }
    if (std::isfinite(result.value)) {
      peak_ = std::max(peak_, std::abs(result.value));
      result.bound += magnitude > largest_f32 ? std::numeric_limits<double>::infinity()
                                              : 4 * unit_roundoff * magnitude + underflow;
    }
    result = activated(result);
    if (late == 0) return result;
    return {result.value + late, result.bound + unit_roundoff * std::abs(late)};
  }

  [[nodiscard]] Bounded activated(Bounded x) const {
    // A probe's sums are so accurate that the activation's own error is what counts.
    if (tolerance_ == Tolerance::probe) return activate_closely(formula_.activation, x);
    Bounded y = activate_exactly(formula_.activation, x);
    if (tolerance_ == Tolerance::epilogue || x.bound > coarse_bound) {
      y.bound = std::min(y.bound, activate_closely(formula_.activation, x).bound);
    }
    return y;
  }

  Formula formula_;
  const Arrays& inputs_;
  Tolerance tolerance_ = Tolerance::none;
  bool in_f32_ = true;
  double sign_sum_bound_ = 0;
  double sum_allowance_ = 0;
  double peak_ = 0;
  BlockSums sums_;
  // Of the row that is being finished.
  std::vector<std::vector<float>> addends_;
  float row_scale_ = 1;
  std::vector<float> column_scales_;
};

}  // namespace

std::unique_ptr<Reference> contraction_reference(const Contraction& operation, Formula formula,
                                                 const Arrays& inputs, VectorLevel level) {
  return std::make_unique<ContractionReference>(operation, std::move(formula), inputs, level);
}

}  // namespace onegpu::app
