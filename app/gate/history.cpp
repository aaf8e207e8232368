#include "gate/history.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "gate/shifts.hpp"
#include "gate/statistics.hpp"
#include "gate/tracks.hpp"
#include "model/case.hpp"

namespace onegpu::app {
namespace {

/// For each setup and method of timing, the runs that timed the case that way.
std::vector<std::vector<std::size_t>> comparable_runs(const Track& track,
                                                      std::span<const PastRun> runs) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<std::size_t>> by_kind;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (track[run] && track[run]->us > 0)
      by_kind[{runs[run].setup, track[run]->method}].push_back(run);
  }
  std::vector<std::vector<std::size_t>> groups;
  for (auto& [kind, group] : by_kind) groups.push_back(std::move(group));
  return groups;
}

/// The time to get back to, if the slowdowns, less the speed-ups after them, reach the threshold.
std::optional<double> time_before_regression(std::span<const Shift> shifts, double threshold) {
  double excess = 1;
  for (const Shift& shift : shifts) {
    excess = std::max(1.0, excess * shift.after_us / shift.before_us);
  }
  if (excess == 1 || excess < 1 + threshold) return {};
  return shifts.back().after_us / excess;
}

void add_shifts(Series& series, const Track& track, const std::vector<std::size_t>& group,
                ShiftSearch search) {
  std::vector<double> times_us;
  std::vector<double> spreads;
  for (const std::size_t run : group) {
    times_us.push_back(track[run]->us);
    spreads.push_back(track[run]->spread);
  }
  search.sample_noise = median(std::move(spreads)) / interquartile_range;
  const std::vector<Shift> shifts = find_shifts(times_us, search);
  for (const Shift& shift : shifts) {
    series.changes.push_back({shift.is_step() ? ChangeKind::step : ChangeKind::drift,
                              group[shift.first - 1], group[shift.first], group[shift.last],
                              shift.before_us, shift.after_us});
  }
  const bool has_newest = group.back() + 1 == track.size();
  series.judged |= has_newest && group.size() > 1;
  if (const auto before_us = time_before_regression(shifts, search.threshold)) {
    // A regression outlives its setup, unless the newest time is as good as before it.
    series.regressed |= has_newest || series.us.back() >= *before_us * (1 + search.threshold);
  }
}

/// Where the case began or ceased to fail, and where it was timed in another way.
void add_events(Series& series, const Track& track) {
  std::optional<std::size_t> previous;
  bool has_worked = false;
  for (std::size_t run = 0; run < track.size(); ++run) {
    if (track[run] == nullptr) continue;
    const PastResult& now = *track[run];
    const PastResult& before = *track[previous.value_or(run)];
    const auto add = [&](ChangeKind kind) {
      series.changes.push_back({kind, *previous, run, run});
    };
    if (now.failed != before.failed) add(now.failed ? ChangeKind::failure : ChangeKind::fix);
    if (now.us > 0 && before.us > 0 && now.method != before.method) add(ChangeKind::new_method);
    has_worked |= !now.failed;
    previous = run;
  }
  if (has_worked && track.back() && track.back()->failed) series.regressed = true;
}

Series series_of(const Track& track, std::span<const PastRun> runs, ShiftSearch search) {
  const PastResult& newest = newest_of(track);
  search.threshold = newest.threshold.value_or(search.threshold);
  Series series{.id = newest.id, .name = newest.name};
  for (const PastResult* result : track) series.us.push_back(result ? result->us : 0);
  const Track steady = without_clock_dips(track, search.threshold);
  for (const auto& group : comparable_runs(steady, runs)) add_shifts(series, steady, group, search);
  add_events(series, track);
  std::ranges::sort(series.changes, {}, [](auto& one) { return std::pair(one.first, one.kind); });
  return series;
}

/// Of each suite that has several cases. Cases given as flags count as one suite with no name.
std::vector<Series> total_series(std::span<const Track> tracks, std::span<const PastRun> runs,
                                 const ShiftSearch& search) {
  std::map<std::string_view, std::vector<Track>> suites;
  for (const Track& track : tracks) {
    suites[newest_of(track).suite].push_back(without_clock_dips(track, search.threshold));
  }
  std::vector<Series> all;
  for (const auto& [suite, cases] : suites) {
    if (cases.size() < 2) continue;
    const std::vector<PastResult> totals = suite_totals(cases, runs);
    Track track;
    for (const PastResult& total : totals) track.push_back(&total);
    all.push_back(series_of(track, runs, search));
    all.back().is_total = true;
  }
  return all;
}

/// Runs of one date keep their order.
void order_by_date(std::vector<PastRun>& runs) {
  std::multimap<std::string, PastRun> by_date;
  for (PastRun& run : runs) {
    std::string date = run.started;
    by_date.emplace(std::move(date), std::move(run));
  }
  runs.clear();
  for (auto& [date, run] : by_date) runs.push_back(std::move(run));
  if (runs.front().started.empty() && !runs.back().started.empty()) {
    throw InputError(runs.front().source +
                     " has no date (\"started\"), so it has no place in time");
  }
}

}  // namespace

bool History::regressed() const { return std::ranges::any_of(series, &Series::regressed); }

std::vector<std::size_t> History::setup_changes() const {
  std::vector<std::size_t> changes;
  for (std::size_t run = 1; run < runs.size(); ++run) {
    if (runs[run].setup != runs[run - 1].setup) changes.push_back(run);
  }
  return changes;
}

History make_history(std::vector<PastRun> runs, double threshold) {
  order_by_date(runs);
  const std::vector<Track> tracks = case_tracks(runs);
  if (tracks.empty()) throw InputError("nothing to show: no case ran in these reports");
  const ShiftSearch search{.threshold = threshold, .series = tracks.size()};
  std::vector<Series> series = total_series(tracks, runs, search);
  for (const Track& track : tracks) series.push_back(series_of(track, runs, search));
  return {std::move(runs), std::move(series)};
}

}  // namespace onegpu::app
