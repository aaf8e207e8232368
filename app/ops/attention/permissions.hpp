// What a fast kernel may round, and how much each number can lose by it.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "onegpu/attention.hpp"
#include "ops/input_rounding.hpp"

namespace onegpu::app::attention {

/// Decoded rows of K or V, as the bound counts them.
class InputSlice {
 public:
  InputSlice(DType type, InputRounding permitted);

  /// Sets the other members from `values`.
  void measure();

  std::vector<float> values;
  /// A block's codes and its offset may be summed apart, so each counts as the largest of its 32.
  std::vector<float> magnitudes;
  std::vector<float> losses;  ///< By rounding or flushing. Empty if all are 0.

 private:
  DType type_;
  InputRounding rounding_;
};

InputSlice k_slice(const AttentionProblem& p);
InputSlice v_slice(const AttentionProblem& p);

/// What each element of a query may lose, before or after it is scaled.
std::vector<float> query_losses(const AttentionProblem& p, std::span<const float> query);

/// The rounding of the softmax's weights, before they multiply V.
class WeightRounding {
 public:
  explicit WeightRounding(const AttentionProblem& p);

  [[nodiscard]] double relative() const { return relative_; }
  /// Of a weight that is taken against the largest. One that may be a subnormal f16 can be lost.
  [[nodiscard]] double loss(double weight) const {
    if (!f16_range_) return relative_ * weight;
    return weight < 0x1p-13 ? weight : std::max(relative_ * weight, 0x1p-22);
  }

 private:
  double relative_;
  bool f16_range_;
};

}  // namespace onegpu::app::attention
