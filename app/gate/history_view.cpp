#include "gate/history_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "model/text.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

constexpr std::size_t most_beginnings_named = 3;

std::vector<Cell> row_of(const Change& change, const Series& series, const History& history) {
  const Tone tone = !change.is_worse()  ? Tone::plain
                    : series.regression ? Tone::bad
                                        : Tone::doubtful;
  const bool timed = change.has_times();
  return {{series.name},
          {title_of(series)},
          {std::string(name(change.kind)), tone},
          {beginning_of(change, history)},
          {history.runs[change.previous].label},
          {timed ? duration(change.before_us) : ""},
          {timed ? duration(change.after_us) : ""},
          {timed ? fmt::format("{:+.1f}%", 100 * (change.after_us / change.before_us - 1)) : ""}};
}

Remark remark_on(const PastResult& failure) {
  const Result result{
      .command = failure.command, .status = failure.status, .message = failure.message};
  return {{fmt::format("{}: {}", name(failure.status), failure.id), Tone::bad},
          explanation(result)};
}

/// As in "c12; also at c20", the oldest first.
std::string beginnings_of_regressions(const History& history) {
  std::map<std::size_t, std::string> of_cases;
  std::map<std::size_t, std::string> of_totals;
  for (const Series& series : history.series) {
    if (!series.regression) continue;
    (series.is_total ? of_totals : of_cases)
        .try_emplace(series.regression->first, beginning_of(*series.regression, history));
  }
  // A total only blurs what its cases show.
  std::vector<std::string> places;
  for (const auto& [run, place] : of_cases.empty() ? of_totals : of_cases) places.push_back(place);
  if (places.size() > most_beginnings_named) {
    places[most_beginnings_named] = count_of(places.size() - most_beginnings_named, "later run");
    places.resize(most_beginnings_named + 1);
  }
  return fmt::format("{}", fmt::join(places, "; also at "));
}

std::string regression_text(const History& history) {
  std::size_t cases = 0;
  std::size_t totals = 0;
  for (const Series& series : history.series) {
    if (series.regression) ++(series.is_total ? totals : cases);
  }
  return fmt::format("has REGRESSED in {} and {}. It began at {}", count_of(cases, "case"),
                     count_of(totals, "total"), beginnings_of_regressions(history));
}

std::string closing_line(const History& history) {
  if (history.regressed()) return regression_text(history);
  if (const std::size_t failing = history.failing_cases(); failing > 0) {
    return fmt::format("FAILS in {} that no earlier run passed", count_of(failing, "case"));
  }
  const std::string coverage = fmt::format("its speed was judged in {} and its correctness in {}",
                                           history.speed.text(), history.correctness.text());
  if (history.judged_enough) return "has not regressed: " + coverage;
  return fmt::format("{}cannot be judged: {}",
                     history.runs.back().complete ? "" : "is incomplete, and ", coverage);
}

}  // namespace

std::string title_of(const Series& series) {
  if (!series.is_total) return series.id;
  return series.id.empty() ? "total" : "total of " + series.id;
}

std::string beginning_of(const Change& change, const History& history) {
  const PastRun& first = history.runs[change.first];
  const PastRun& previous = history.runs[change.previous];
  if (first.device != previous.device) return "a change of setup";
  std::string text = first.label;
  if (first.commit != previous.commit && first.commit != first.label && !first.commit.empty()) {
    text += ", commit " + first.commit;
  }
  if (first.driver != previous.driver) text += ", driver " + first.driver;
  return text;
}

std::string conclusion(const History& history) {
  return fmt::format("The newest run ({}) {}.", history.runs.back().label, closing_line(history));
}

std::vector<std::string> setup_notes(const History& history) {
  const std::vector<PastRun>& runs = history.runs;
  std::vector<std::string> notes;
  for (const std::size_t run : history.changes_of(&PastRun::device)) {
    notes.push_back(
        fmt::format("At {} the setup changed to {}. Times are not compared across that.",
                    runs[run].label, runs[run].setup));
  }
  std::vector<std::size_t> drivers = history.changes_of(&PastRun::driver);
  std::erase_if(drivers, [&](std::size_t run) { return runs[run].device != runs[run - 1].device; });
  if (!drivers.empty()) {
    const PastRun& last = runs[drivers.back()];
    notes.push_back(
        fmt::format("The driver changed {}, last at {} to {}. Times are compared across drivers.",
                    count_of(drivers.size(), "time"), last.label, last.driver));
  }
  for (const std::size_t run : history.changes_of(&PastRun::stored_profile)) {
    notes.push_back(fmt::format("At {} the stored profile changed to {}, which may change kernels.",
                                runs[run].label, runs[run].stored_profile));
  }
  return notes;
}

Document to_document(const History& history) {
  const std::vector<PastRun>& runs = history.runs;
  Document document{.title = "onegpu-bench: history",
                    .opening = {fmt::format("{}, from {} to {}", count_of(runs.size(), "run"),
                                            runs.front().label, runs.back().label),
                                "Setup: " + runs.front().setup},
                    .closing = setup_notes(history)};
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
    if (series.failure) document.remarks.push_back(remark_on(*series.failure));
  }
  if (table.rows.empty()) document.closing.emplace_back("No step, drift or new failure was found.");
  document.tables.push_back(std::move(table));
  if (!history.passed() && history.correctness.gaps.contains(Gap::missing)) {
    document.closing.emplace_back("If cases were dropped on purpose, pass --allow-missing.");
  }
  document.closing.push_back(conclusion(history));
  return document;
}

}  // namespace onegpu::app
