// One device over time: where each case's time changed, and whether the newest run has regressed.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "gate/past_run.hpp"

namespace onegpu::app {

/// Below the gate's, since many runs tell more than two.
inline constexpr double default_history_threshold = 0.03;

enum class ChangeKind { step, drift, failure, fix, new_method };

constexpr std::string_view name(ChangeKind kind) {
  constexpr std::array<std::string_view, 5> names{"step", "drift", "failure", "fix", "new-method"};
  return names.at(static_cast<std::size_t>(kind));
}

/// Its places are indices of History::runs.
struct Change {
  ChangeKind kind = ChangeKind::step;
  std::size_t previous = 0;            ///< The last run that does not show it.
  std::size_t first = 0, last = 0;     ///< The first that does, and the first with all of it.
  double before_us = 0, after_us = 0;  ///< Of a step or of drift.
};

/// A case, or the sum of count times median over a suite's cases.
struct Series {
  std::string id, name;  ///< A total's id is its suite's name.
  bool is_total = false;
  std::vector<double> us;  ///< One a run; 0 where that has none.
  std::vector<Change> changes;
  bool judged = false;  ///< The newest run's time counts, and has an earlier one to compare with.
  bool regressed = false;
};

struct History {
  std::vector<PastRun> runs;   ///< The oldest first.
  std::vector<Series> series;  ///< The totals first.

  [[nodiscard]] bool regressed() const;
  /// The runs whose device, driver or tool is not that of the run before.
  [[nodiscard]] std::vector<std::size_t> setup_changes() const;
};

/// `threshold` is for cases that have none of their own. Throws InputError.
History make_history(std::vector<PastRun> runs, double threshold);

}  // namespace onegpu::app
