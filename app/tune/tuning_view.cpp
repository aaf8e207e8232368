#include "tune/tuning_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"
#include "report/text.hpp"
#include "tune/contest.hpp"

namespace onegpu::app {
namespace {

using tuning::Contest;
using tuning::Outcome;
using tuning::Trial;

/// Null unless the variant was timed in full.
const Trial* timed(const Contest& contest, const std::string& variant) {
  const Trial* trial = trial_of(contest, variant);
  return trial != nullptr && trial->outcome == Outcome::timed ? trial : nullptr;
}

Cell time_of(const Trial* trial) { return {trial == nullptr ? "" : duration(trial->time_us)}; }

std::vector<Cell> figures_of(const TuningTask& task, const Contest& contest, TuningTally& tally) {
  const Trial* usual = timed(contest, task.entrants.front());
  std::vector<Cell> cells{
      {fmt::format("{} of {}", contest.trials.size(), task.entrants.size())},
      {std::to_string(std::ranges::count(contest.trials, Outcome::timed, &Trial::outcome))},
      {task.entrants.front()},
      time_of(usual)};
  const Trial* winner = timed(contest, contest.winner);
  if (next_step(contest, task.entrants)) {
    ++tally.unfinished;
    cells.push_back({"unfinished", Tone::doubtful});
  } else if (winner == nullptr) {
    ++tally.unsupported;
    cells.push_back({"none passed", Tone::bad});
  } else {
    ++tally.tuned;
    if (winner != usual) ++tally.improved;
    cells.insert(cells.end(),
                 {{winner->variant, winner == usual ? Tone::plain : Tone::good}, time_of(winner)});
    if (usual != nullptr)
      cells.push_back({fmt::format("{:.2f}", usual->time_us / winner->time_us)});
  }
  return cells;
}

void note_faults(const TuningTask& task, const Contest& contest, TuningSummary& summary) {
  for (const Trial& trial : contest.trials) {
    if (trial.outcome != Outcome::failed && trial.outcome != Outcome::error) continue;
    const bool failed = trial.outcome == Outcome::failed;
    ++(failed ? summary.tally.failed : summary.tally.errors);
    summary.document.remarks.push_back(
        {{fmt::format("{}: {} on {}", failed ? "failed" : "error", trial.variant, task.key),
          Tone::bad},
         trial.message});
  }
}

std::string tally_line(std::size_t problems, const TuningTally& tally) {
  std::string line = fmt::format("{}: {} tuned, {} of them to another variant than the default",
                                 count_of(problems, "problem"), tally.tuned, tally.improved);
  if (tally.unfinished > 0) line += fmt::format(", {} unfinished", tally.unfinished);
  if (tally.unsupported > 0) line += fmt::format(", {} with no winner", tally.unsupported);
  if (tally.failed > 0) line += fmt::format("; {} failed", count_of(tally.failed, "trial"));
  if (tally.errors > 0) line += fmt::format("; {} in error", count_of(tally.errors, "trial"));
  return line;
}

}  // namespace

TuningSummary summarize(std::span<const TuningTask> tasks, const tuning::Section& section) {
  TuningSummary summary;
  Table table{.columns = {{"name"},
                          {"problem", Align::by_parts},
                          {"tried", Align::right, Importance::low},
                          {"finalists", Align::right, Importance::low},
                          {"default", Align::left, Importance::high},
                          {"its time", Align::right, Importance::high},
                          {"winner"},
                          {"its time", Align::right},
                          {"speed-up", Align::right}}};
  for (const TuningTask& task : tasks) {
    std::vector<Cell>& row = table.rows.emplace_back();
    row = {{task.the_case.name}, {task.key}};
    if (task.entrants.empty()) {
      ++summary.tally.unsupported;
      summary.document.remarks.push_back(
          {{"unsupported: " + task.key, Tone::doubtful}, task.refusal});
    } else {
      const Contest& contest = section.contests.at(task.key);
      std::ranges::move(figures_of(task, contest, summary.tally), std::back_inserter(row));
      note_faults(task, contest, summary);
    }
    row.resize(table.columns.size());
  }
  summary.document.tables.push_back(std::move(table));
  summary.document.closing.push_back(tally_line(tasks.size(), summary.tally));
  return summary;
}

}  // namespace onegpu::app
