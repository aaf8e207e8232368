#include "gate/history_view.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "report/json_text.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

constexpr int history_schema_version = 1;

std::string title_of(const Series& series) {
  if (!series.is_total) return series.id;
  return series.id.empty() ? "total" : "total of " + series.id;
}

bool has_times(const Change& change) { return change.before_us > 0; }

/// A case can fail, or be fixed, by a new driver.
bool came_with_setup(const Change& change, const History& history) {
  return history.runs[change.first].setup != history.runs[change.previous].setup;
}

std::vector<Cell> row_of(const Change& change, const Series& series, const History& history) {
  const bool worse = change.kind == ChangeKind::failure || change.after_us > change.before_us;
  const Tone tone = !worse ? Tone::plain : series.regressed ? Tone::bad : Tone::doubtful;
  const bool timed = has_times(change);
  return {
      {series.name},
      {title_of(series)},
      {std::string(name(change.kind)), tone},
      {came_with_setup(change, history) ? "a change of setup" : history.runs[change.first].label},
      {history.runs[change.previous].label},
      {timed ? duration(change.before_us) : ""},
      {timed ? duration(change.after_us) : ""},
      {timed ? fmt::format("{:+.1f}%", 100 * (change.after_us / change.before_us - 1)) : ""}};
}

std::string conclusion(const History& history) {
  std::size_t cases = 0;
  std::size_t judged = 0;
  std::size_t regressed_cases = 0;
  std::size_t regressed_totals = 0;
  for (const Series& series : history.series) {
    if (series.regressed) ++(series.is_total ? regressed_totals : regressed_cases);
    if (series.is_total) continue;
    ++cases;
    if (series.judged) ++judged;
  }
  const std::string newest = fmt::format("The newest run ({})", history.runs.back().label);
  if (history.regressed()) {
    return fmt::format("{} has REGRESSED in {} and {}.", newest, count_of(regressed_cases, "case"),
                       count_of(regressed_totals, "total"));
  }
  if (judged == 0) return newest + " cannot be judged: it shares no time with a run on its setup.";
  return fmt::format("{} has not regressed: its speed was judged in {} of {}.", newest, judged,
                     count_of(cases, "case"));
}

Json json_of(const Change& change, const History& history) {
  const auto time = [&](double us) { return has_times(change) ? Json(us) : Json(); };
  return {
      {"kind", name(change.kind)},
      {"began", came_with_setup(change, history) ? Json() : Json(history.runs[change.first].label)},
      {"previous", change.previous},
      {"first", change.first},
      {"last", change.last},
      {"before_us", time(change.before_us)},
      {"after_us", time(change.after_us)}};
}

Json json_of(const Series& series, const History& history) {
  Json changes = Json::array();
  for (const Change& change : series.changes) changes.push_back(json_of(change, history));
  Json times = Json::array();
  for (const double us : series.us) times.push_back(us > 0 ? Json(us) : Json());
  return {{"id", title_of(series)},        {"name", series.name},
          {"total", series.is_total},      {"judged", series.judged},
          {"regressed", series.regressed}, {"changes", std::move(changes)},
          {"median_us", std::move(times)}};
}

}  // namespace

Document to_document(const History& history) {
  const std::vector<PastRun>& runs = history.runs;
  Document document{.title = "onegpu-bench: history",
                    .opening = {fmt::format("{}, from {} to {}", count_of(runs.size(), "run"),
                                            runs.front().label, runs.back().label),
                                "Setup: " + runs.front().setup}};
  Table table{.columns = {{"name"},
                          {"case", Align::by_parts},
                          {"change"},
                          {"began at"},
                          {"after", Align::left, Importance::low},
                          {"from", Align::right, Importance::high},
                          {"to", Align::right, Importance::high},
                          {"time", Align::right}}};
  for (const Series& series : history.series) {
    for (const Change& change : series.changes)
      table.rows.push_back(row_of(change, series, history));
  }
  if (table.rows.empty()) document.closing.emplace_back("No step, drift or new failure was found.");
  document.tables.push_back(std::move(table));
  for (const std::size_t run : history.setup_changes()) {
    document.closing.push_back(
        fmt::format("At {} the setup changed to {}. Times are not compared "
                    "across that.",
                    runs[run].label, runs[run].setup));
  }
  document.closing.push_back(conclusion(history));
  return document;
}

std::string to_json(const History& history) {
  Json runs = Json::array();
  for (const PastRun& run : history.runs) {
    runs.push_back({{"file", run.source},
                    {"label", run.label},
                    {"started", run.started},
                    {"setup", run.setup}});
  }
  Json series = Json::array();
  for (const Series& one : history.series) series.push_back(json_of(one, history));
  return by_lines({{"history_version", history_schema_version},
                   {"regressed", history.regressed()},
                   {"conclusion", conclusion(history)},
                   {"setup_changes", history.setup_changes()},
                   {"runs", std::move(runs)},
                   {"series", std::move(series)}});
}

}  // namespace onegpu::app
