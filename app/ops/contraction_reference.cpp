// The CPU reference of a Contraction, and its error bounds. docs/verification.md derives them.
#include <algorithm>
#include <cmath>
#include <limits>

#include "ops/contraction.hpp"
#include "ops/epilogue.hpp"
#include "ops/parallel.hpp"

namespace onegpu::app {
namespace {

/// The terms that are packed at a time. One panel of the right matrix then fits the L1 cache.
constexpr std::uint64_t slice_depth = 128;
constexpr double smallest_f32 = std::numeric_limits<float>::min();
constexpr double largest_f32 = std::numeric_limits<float>::max();

/// The sums of one block, to which products are added slice by slice.
template <typename T>
class Sums {
 public:
  explicit Sums(MicroKernel<T> kernel) : kernel_(kernel) {}

  void reset(const Block& block) {
    block_ = block;
    padded_rows_ = ceil_div(block.rows, kernel_.rows) * kernel_.rows;
    pitch_ = ceil_div(block.columns, kernel_.columns) * kernel_.columns;
    sums_.assign(padded_rows_ * pitch_, 0);
  }

  /// Adds the product of the dense matrices, after `map` of each of their elements.
  template <typename Map>
  void add(const float* left, const float* right, std::uint64_t depth, Map map) {
    left_.resize(padded_rows_ * depth);
    std::fill(std::transform(left, left + block_.rows * depth, left_.begin(), map), left_.end(), 0);
    panel_.resize(depth * kernel_.columns);
    for (std::uint64_t column = 0; column < block_.columns; column += kernel_.columns) {
      const std::uint64_t width = std::min<std::uint64_t>(kernel_.columns, block_.columns - column);
      if (width < kernel_.columns) std::ranges::fill(panel_, 0);
      for (std::uint64_t k = 0; k < depth; ++k) {
        const float* from = right + k * block_.columns + column;
        std::transform(from, from + width, &panel_[k * kernel_.columns], map);
      }
      for (std::uint64_t row = 0; row < block_.rows; row += kernel_.rows) {
        kernel_.run(depth, &left_[row * depth], panel_.data(), &sums_[row * pitch_ + column],
                    pitch_);
      }
    }
  }

  [[nodiscard]] T at(std::uint64_t i, std::uint64_t j) const { return sums_[i * pitch_ + j]; }

 private:
  MicroKernel<T> kernel_;
  Block block_;
  std::uint64_t padded_rows_ = 0, pitch_ = 0;
  std::vector<T> left_, panel_, sums_;
};

/// How a sum got to its value, seen at the end of each slice.
struct Path {
  double last = 0;
  double peak = 0;      ///< The largest magnitude of a partial sum.
  double distance = 0;  ///< The magnitudes of the slices' sums, added up.
};

class ContractionReference final : public Reference {
 public:
  ContractionReference(const Contraction& operation, const Arrays& inputs, VectorLevel level)
      : operation_(operation),
        formula_(operation.formula()),
        inputs_(inputs),
        textbook_(textbook_kernel(level)),
        exact_(fused_kernel(level)),
        magnitudes_(fused_kernel(level)),
        addends_(formula_.addends.size()) {}

  void evaluate(const Block& block, Tolerance tolerance, Expected& expected) override {
    sum(block, tolerance);
    expected.values.resize(block.size());
    expected.bounds.resize(block.size());
    expected.magnitudes.resize(in_f32(tolerance) ? 0 : block.size());
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      for (std::size_t a = 0; a < addends_.size(); ++a) {
        addends_[a].resize(block.columns);
        formula_.addends[a].read(inputs_, formula_.extent, block, i, addends_[a].data());
      }
      for (std::uint64_t j = 0; j < block.columns; ++j) {
        const std::uint64_t index = i * block.columns + j;
        const Bounded result = tolerance == Tolerance::none
                                   ? Bounded{finish_in_f32(textbook_.at(i, j), j)}
                                   : finish_exactly(bounded_sum(i, j, index, tolerance), j);
        expected.values[index] = result.value;
        expected.bounds[index] = result.bound;
        if (!in_f32(tolerance)) expected.magnitudes[index] = magnitude_of_terms(i, j);
      }
    }
  }

 private:
  static bool in_f32(Tolerance tolerance) {
    return tolerance == Tolerance::none || tolerance == Tolerance::integers;
  }

  [[nodiscard]] double magnitude_of_terms(std::uint64_t i, std::uint64_t j) const {
    double magnitude = std::abs(formula_.alpha) * magnitudes_.at(i, j);
    for (std::size_t a = 0; a < addends_.size(); ++a) {
      magnitude += std::abs(double{formula_.addends[a].scale} * addends_[a][j]);
    }
    return magnitude;
  }

  void sum(const Block& block, Tolerance tolerance) {
    if (in_f32(tolerance)) {
      textbook_.reset(block);
    } else {
      exact_.reset(block);
      magnitudes_.reset(block);
    }
    if (tolerance == Tolerance::likely) paths_.assign(block.size(), {});
    for (std::uint64_t k = 0; k < formula_.depth && formula_.alpha != 0; k += slice_depth) {
      const std::uint64_t depth = std::min(slice_depth, formula_.depth - k);
      left_.resize(block.rows * depth);
      right_.resize(depth * block.columns);
      operation_.read_left(inputs_, {block.plane, block.row, k, block.rows, depth}, left_.data());
      operation_.read_right(inputs_, {block.plane, k, block.column, depth, block.columns},
                            right_.data());
      if (in_f32(tolerance)) {
        textbook_.add(left_.data(), right_.data(), depth, std::identity());
        continue;
      }
      exact_.add(left_.data(), right_.data(), depth, std::identity());
      add_magnitudes(depth);
      if (tolerance == Tolerance::likely) extend_paths(block);
    }
  }

  /// Matrix units align a subnormal f16 as if it were the smallest normal one, and any device may
  /// take a subnormal f32 for zero. Each counts as so large that the bound covers that.
  void add_magnitudes(std::uint64_t depth) {
    const float normal = smallest_normal(formula_.factors);
    const float subnormal = formula_.factors == Element::f16 ? normal : normal * 0x1p20F;
    magnitudes_.add(left_.data(), right_.data(), depth, [=](float value) {
      const float magnitude = std::abs(value);
      const float least = magnitude > 0 ? subnormal : 0;
      return magnitude < normal ? least : magnitude;
    });
  }

  void extend_paths(const Block& block) {
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      for (std::uint64_t j = 0; j < block.columns; ++j) {
        Path& path = paths_[i * block.columns + j];
        const double now = exact_.at(i, j);
        path = {now, std::max(path.peak, std::abs(now)), path.distance + std::abs(now - path.last)};
      }
    }
  }

  [[nodiscard]] Bounded bounded_sum(std::uint64_t i, std::uint64_t j, std::uint64_t index,
                                    Tolerance tolerance) const {
    // Not 0: some matrix units are inexact even on small integers.
    if (tolerance == Tolerance::integers) return {textbook_.at(i, j), 0.25};
    const double value = exact_.at(i, j);
    const double magnitude = magnitudes_.at(i, j);
    if (!std::isfinite(value)) return {value, 0};
    if (magnitude > largest_f32) return {value, std::numeric_limits<double>::infinity()};
    const auto terms = static_cast<double>(
        tolerance == Tolerance::probe ? std::min(probe_terms, formula_.depth) : formula_.depth);
    double roundings = 4 * (terms + 4) * magnitude;
    if (tolerance == Tolerance::likely && magnitude > 0) {
      const Path& path = paths_[index];
      const double one_sidedness = path.distance / magnitude;
      roundings =
          std::min(roundings, 16 * magnitude + terms * path.peak * (0.125 + 3 * one_sidedness));
    }
    return {value, unit_roundoff * roundings + 2 * terms * smallest_f32};
  }

  [[nodiscard]] float finish_in_f32(float sum, std::uint64_t j) const {
    float value = formula_.alpha * sum;
    for (std::size_t a = 0; a < addends_.size(); ++a) {
      const float scale = formula_.addends[a].scale;
      value += scale == 1 ? addends_[a][j] : scale * addends_[a][j];
    }
    return formula_.activation.kind == ActivationKind::none ? value
                                                            : activate(formula_.activation, value);
  }

  [[nodiscard]] Bounded finish_exactly(Bounded sum, std::uint64_t j) const {
    const double alpha = formula_.alpha;
    Bounded result{alpha * sum.value, std::abs(alpha) * sum.bound};
    double magnitude = std::abs(result.value) + result.bound;
    double underflow = 4 * smallest_f32;
    for (std::size_t a = 0; a < addends_.size(); ++a) {
      const double scale = formula_.addends[a].scale;
      result.value += scale * addends_[a][j];
      magnitude += std::abs(scale * addends_[a][j]);
      underflow += std::abs(scale) * smallest_f32;
    }
    if (std::isfinite(result.value)) {
      result.bound += magnitude > largest_f32 ? std::numeric_limits<double>::infinity()
                                              : 4 * unit_roundoff * magnitude + underflow;
    }
    return activate_exactly(formula_.activation, result);
  }

  const Contraction& operation_;
  const Formula& formula_;
  const Arrays& inputs_;
  Sums<float> textbook_;
  Sums<double> exact_, magnitudes_;
  std::vector<float> left_, right_;
  std::vector<Path> paths_;
  std::vector<std::vector<float>> addends_;  ///< One row of each.
};

}  // namespace

std::unique_ptr<Reference> contraction_reference(const Contraction& operation, const Arrays& inputs,
                                                 VectorLevel level) {
  return std::make_unique<ContractionReference>(operation, inputs, level);
}

}  // namespace onegpu::app
