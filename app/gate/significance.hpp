// Whether two sets of times differ by more than their noise. See docs/internals/statistics.md.
// Differences and errors are natural logarithms of time ratios: 0.01 is about 1%.
#pragma once

#include <cstddef>
#include <span>

#include "model/result.hpp"

namespace onegpu::app {

/// Fewer samples than this say little about their own noise.
inline constexpr std::size_t enough_samples = 5;

struct TimeChange {
  double base_us = 0, new_us = 0;  ///< The medians.
  double difference = 0;
  double sampling_error = 0;  ///< The standard error of the difference.
  double noise = 0;           ///< The standard deviation of one sample, on the noisier side.
};

TimeChange time_change(const Timing& base, const Timing& next);

enum class TimeVerdict { same, faster, slower, unclear };

struct TimeJudgement {
  TimeVerdict verdict = TimeVerdict::unclear;
  double margin = 0;  ///< Half the width of the difference's 90% interval.
  bool drift_dominates = false;
};

/// Judges the cases of one comparison, knowing how many there are and how they scatter.
class TimeJudge {
 public:
  explicit TimeJudge(std::span<const TimeChange> changes);

  /// `threshold` is a fraction: 0.05 for 5%.
  [[nodiscard]] TimeJudgement operator()(const TimeChange& change, double threshold) const;

  /// The standard deviation of a case's difference from run to run, as all cases show it.
  [[nodiscard]] double drift() const { return drift_; }

 private:
  double drift_;
  double family_quantile_;
};

}  // namespace onegpu::app
