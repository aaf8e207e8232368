// An output as it would be judged if its kernel had been meant to make some mistakes.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "verify/compare.hpp"

namespace onegpu::app {

/// Changes what is expected of one element.
using Adjustment = std::function<void(std::uint64_t index, double& value, double& bound)>;

/// A mistake of an operation's catalogue, or one that any kernel can make in its output.
struct Hypothesis : Mistake {
  Adjustment adjust;
  /// Nothing is expected of an element that put_in_order() leaves with poison.
  bool loses_elements = false;
};

/// One element of an output.
struct Sample {
  std::uint64_t index = 0;
  double expected = 0, actual = 0, allowed = 0;

  /// False where any value would do.
  [[nodiscard]] bool is_judged() const { return std::isfinite(allowed); }
  [[nodiscard]] bool is_met_by(double value) const {
    return is_judged() && std::abs(value - expected) <= allowed;
  }
  [[nodiscard]] bool is_wrong() const { return is_judged() && !is_met_by(actual); }
};

class Assumption {
 public:
  /// Of no mistake. The evidence must outlive it.
  explicit Assumption(const Evidence& evidence) : given_(&evidence), computed_(evidence.instead) {}

  /// Nothing if the hypothesis cannot come after those that are made, or leaves too little to
  /// judge. One that computes must be among the further mistakes of computing(), if there is one.
  [[nodiscard]] std::optional<Assumption> with(const Hypothesis& hypothesis) const;

  [[nodiscard]] const std::vector<Hypothesis>& made() const { return made_; }
  /// The last of them that computes, if any does.
  [[nodiscard]] const Hypothesis* computing() const;
  /// It must not outlive the assumption.
  [[nodiscard]] Evidence evidence() const;
  /// Row by row.
  [[nodiscard]] std::vector<Sample> samples(const Block& block, Tolerance tolerance) const;

 private:
  /// Returns whether enough of the output is left.
  bool excuse_poison(Array& output);

  const Evidence* given_;
  std::vector<Hypothesis> made_;
  std::shared_ptr<const Arrays> inputs_;  ///< These two are null while they are the given ones.
  std::shared_ptr<const Array> output_;
  OtherReference computed_;
  std::vector<Adjustment> adjustments_;
};

}  // namespace onegpu::app
