// The weights of one query, and how far a fast kernel's may be off. The largest weight is 1.
#pragma once

#include <cstdint>

#include "ops/attention/permissions.hpp"
#include "ops/attention/scores.hpp"

namespace onegpu::app::attention {

struct Weight {
  double value = 0;
  double error = 0;  ///< Of its ratio to the largest weight, and by its own rounding.
};

class Softmax {
 public:
  /// With Tolerance::likely, it counts on few rescalings.
  Softmax(Scores scores, const WeightRounding& rounding, Tolerance tolerance);

  /// Takes the weight into the totals. `at` is a place in the scores, and each is taken once.
  Weight take(std::size_t at);
  [[nodiscard]] bool sees(std::size_t at) const;

  [[nodiscard]] bool sees_nothing() const { return seen_ == 0; }
  /// A score is NaN or +Inf, and so the output is NaN.
  [[nodiscard]] bool is_undefined() const { return undefined_; }
  [[nodiscard]] bool may_overflow() const;
  [[nodiscard]] double largest_score() const { return largest_; }
  /// The keys whose weight changes a sum, with those that barely do counted in part.
  [[nodiscard]] double weighty_keys() const { return weighty_; }
  /// How often a kernel can have rescaled what a weighty key added.
  [[nodiscard]] double rescalings() const { return std::min(weighty_, most_rescalings_); }

  // Of the sink and the weights that were taken.
  [[nodiscard]] const Weight& total() const { return total_; }
  [[nodiscard]] double least_total() const { return least_total_; }

 private:
  [[nodiscard]] Weight drifting(double score, double error) const;
  void add(const Weight& weight);

  Scores scores_;
  WeightRounding rounding_;
  std::size_t top_;  ///< The place of the largest score; beyond the last if that is the sink.
  double largest_, top_error_;
  double seen_ = 0, weighty_ = 0, most_rescalings_ = 0;
  bool undefined_ = false;
  Weight total_;
  double least_total_ = 0;
};

}  // namespace onegpu::app::attention
