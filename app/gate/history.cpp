#include "gate/history.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "gate/events.hpp"
#include "gate/shifts.hpp"
#include "gate/statistics.hpp"
#include "gate/tracks.hpp"
#include "measure/statistics.hpp"
#include "model/case.hpp"

namespace onegpu::app {
namespace {

using RunGroup = std::vector<std::size_t>;

/// For each device and method of timing, the runs that timed the case that way.
std::vector<RunGroup> comparable_runs(const Track& track, std::span<const PastRun> runs) {
  std::map<std::pair<std::string_view, std::string_view>, RunGroup> by_kind;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (is_timed(track[run])) by_kind[{runs[run].device, track[run]->method}].push_back(run);
  }
  std::vector<RunGroup> groups;
  for (auto& [kind, group] : by_kind) groups.push_back(std::move(group));
  return groups;
}

/// The first of the slowdowns which, less the speed-ups after them, reach the threshold.
std::optional<Change> standing_slowdown(std::span<const Change> shifts, double threshold) {
  std::optional<Change> first;
  double excess = 1;
  for (const Change& shift : shifts) {
    if (!first) first = shift;
    excess = std::max(1.0, excess * shift.after_us / shift.before_us);
    if (excess == 1 || excess < 1 + threshold) first.reset();
  }
  return first;
}

Events time_events(const Track& track, const RunGroup& group, ShiftSearch search) {
  std::vector<double> times_us;
  std::vector<double> spreads;
  for (const std::size_t run : group) {
    times_us.push_back(track[run]->us);
    spreads.push_back(track[run]->spread);
  }
  search.sample_noise = median(std::move(spreads)) / interquartile_range;
  Events events;
  for (const Shift& shift : find_shifts(times_us, search)) {
    events.changes.push_back({shift.is_step() ? ChangeKind::step : ChangeKind::drift,
                              group[shift.first - 1], group[shift.first], group[shift.last],
                              shift.before_us, shift.after_us});
  }
  events.standing = standing_slowdown(events.changes, search.threshold);
  return events;
}

/// Whether a run before the newest, on the newest's device, has a result that passes the test.
bool earlier_on_device(const Track& track, std::span<const PastRun> runs, const auto& test) {
  for (std::size_t run = 0; run + 1 < runs.size(); ++run) {
    if (track[run] && runs[run].device == runs.back().device && test(track[run])) return true;
  }
  return false;
}

/// Why the newest run's time cannot be judged. `steady` is the track without its clock dips.
std::optional<Gap> track_gap(const Track& track, const Track& steady,
                             std::span<const PastRun> runs) {
  const PastResult* newest = track.back();
  if (newest == nullptr) return Gap::missing;
  if (!newest->ran()) {
    return earlier_on_device(track, runs, std::mem_fn(&PastResult::ran)) ? Gap::missing
                                                                         : Gap::not_run;
  }
  if (newest->failed()) return Gap::failed;
  if (!is_timed(newest)) return Gap::untimed;
  if (steady.back() == nullptr) return Gap::inconclusive;
  const auto is_alike = [&](auto* old) { return is_timed(old) && old->method == newest->method; };
  if (earlier_on_device(steady, runs, is_alike)) return {};
  if (earlier_on_device(steady, runs, is_timed)) return Gap::other_method;
  return std::ranges::count_if(steady, is_timed) > 1 ? Gap::other_setup : Gap::first_time;
}

/// The complete run before the newest lacks the case too.
bool was_dropped(const Track& track, std::span<const PastRun> runs) {
  if (track.back() != nullptr) return false;
  const std::size_t before = runs.size() - 2;
  return track[before] == nullptr && runs[before].complete;
}

Series series_of(const Track& track, std::span<const PastRun> runs, ShiftSearch search,
                 const GateOptions& options) {
  const PastResult& newest = newest_of(track);
  search.threshold = newest.threshold.value_or(search.threshold);
  const Track steady = without_clock_dips(track, search.threshold);
  Series series{.id = newest.id, .name = newest.name, .gap = track_gap(track, steady, runs)};
  for (const PastResult* result : track) series.us.push_back(result ? result->us : 0);

  // What stands is kept in this order, so that a failure goes before a slowdown.
  std::optional<Change> standing;
  const auto add = [&](const Events& events, bool counts) {
    series.changes.insert(series.changes.end(), events.changes.begin(), events.changes.end());
    if (counts && !standing) standing = events.standing;
  };
  add(status_events(track), true);
  add(digest_events(track), true);
  add(method_events(track), false);
  for (const RunGroup& group : comparable_runs(steady, runs)) {
    add(time_events(steady, group, search), !options.correctness_only);
  }
  std::ranges::sort(series.changes, {}, [](auto& one) { return std::pair(one.first, one.kind); });

  series.retired = was_dropped(track, runs) && !standing && !newest.failed();
  const bool excused =
      series.gap == Gap::not_run || (series.gap == Gap::missing && options.allow_missing);
  if (track.back() == nullptr || excused) return series;
  series.regression = standing;
  if (newest.failed() || !newest.ran()) series.failure = newest;
  return series;
}

/// Of each suite that has several cases. Cases given as flags count as one suite with no name.
std::vector<Series> total_series(std::span<const Track> tracks, std::span<const PastRun> runs,
                                 const ShiftSearch& search, const GateOptions& options) {
  std::map<std::string_view, std::vector<Track>> suites;
  for (const Track& track : tracks) {
    if (track.back() == nullptr && options.allow_missing) continue;
    suites[newest_of(track).suite].push_back(without_clock_dips(track, search.threshold));
  }
  std::vector<Series> all;
  for (const auto& [suite, cases] : suites) {
    if (cases.size() < 2) continue;
    const std::vector<PastResult> totals = suite_totals(cases, runs);
    Track track;
    for (const PastResult& total : totals) track.push_back(&total);
    all.push_back(series_of(track, runs, search, options));
    all.back().is_total = true;
  }
  return all;
}

/// Counts a case as judged in the newest run, or not.
void add_coverage(History& history, const Series& series, const PastResult* newest,
                  const GateOptions& options) {
  if (series.retired) return;
  history.speed.add(options.correctness_only ? Gap::not_asked : series.gap);
  history.correctness.add(newest && newest->ran() ? correctness_gap(newest->status) : series.gap);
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

bool History::regressed() const {
  return std::ranges::any_of(series, [](const Series& one) { return one.regression.has_value(); });
}

std::size_t History::failing_cases() const {
  return static_cast<std::size_t>(std::ranges::count_if(runs.back().results, &PastResult::failed));
}

bool History::passed() const {
  return !regressed() && (!strict || (judged_enough && failing_cases() == 0));
}

std::vector<std::size_t> History::changes_of(std::string PastRun::*part) const {
  std::vector<std::size_t> changes;
  for (std::size_t run = 1; run < runs.size(); ++run) {
    if (runs[run].*part != runs[run - 1].*part) changes.push_back(run);
  }
  return changes;
}

History make_history(std::vector<PastRun> runs, const GateOptions& options) {
  order_by_date(runs);
  History history{.runs = std::move(runs), .strict = options.strict};
  const std::vector<Track> tracks = case_tracks(history.runs);
  if (tracks.empty()) throw InputError("nothing to show: no case ran in these reports");
  const ShiftSearch search{.threshold = options.threshold, .series = tracks.size()};
  history.series = total_series(tracks, history.runs, search, options);
  for (const Track& track : tracks) {
    history.series.push_back(series_of(track, history.runs, search, options));
    add_coverage(history, history.series.back(), track.back(), options);
  }
  history.judged_enough = (history.runs.back().complete || options.allow_missing) &&
                          history.correctness.judged > 0 &&
                          history.speed.suffices(options.allow_missing) &&
                          history.correctness.suffices(options.allow_missing);
  return history;
}

}  // namespace onegpu::app
