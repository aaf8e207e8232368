#include "gate/comparison_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/text.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

Tone tone_of(const ComparedCase& row) {
  if (row.fails) return Tone::bad;
  if (row.verdict == Verdict::faster || row.verdict == Verdict::fixed) return Tone::good;
  return row.verdict == Verdict::same ? Tone::plain : Tone::doubtful;
}

bool needs_remark(const ComparedCase& row) { return row.fails && row.verdict != Verdict::missing; }

std::vector<Cell> cells_of(const ComparedCase& row) {
  return {{row.name},
          {row.id},
          {row.base_us ? duration(*row.base_us) : ""},
          {row.new_us ? duration(*row.new_us) : ""},
          {row.ratio ? fmt::format("{:.3f}", *row.ratio) : ""},
          {row.ratio ? fmt::format("{:.1f}%", 100 * row.margin) : ""},
          {std::string(name(row.verdict)), tone_of(row)},
          {needs_remark(row) ? "" : row.detail.substr(0, row.detail.find('\n'))}};
}

std::string verdict_counts(const Comparison& comparison) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < verdict_names.size(); ++i) {
    const auto count =
        std::ranges::count(comparison.cases, static_cast<Verdict>(i), &ComparedCase::verdict);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, verdict_names[i]));
  }
  return fmt::format("{}: {}", count_of(comparison.cases.size(), "case"), fmt::join(parts, ", "));
}

/// A heading, and the start of the last line. Only a gate that judged everything "passes".
std::pair<std::string, std::string> outcome(const Comparison& comparison) {
  if (const std::size_t failing = comparison.failing_cases(); failing > 0) {
    return {"Gate failed", fmt::format("The gate FAILS on {}", count_of(failing, "case"))};
  }
  if (comparison.speed.gaps.contains(Gap::other_setup)) {
    return {"No gate",
            fmt::format("This is no gate, and could not judge the run{}",
                        comparison.strict ? " (add --no-strict for the table alone)" : "")};
  }
  if (!comparison.judged_enough) {
    return {"Gate could not judge",
            comparison.strict ? "The gate FAILS, since it could not judge the run"
                              : "The gate could not judge the run, which --no-strict allows"};
  }
  if (comparison.speed.gaps.empty() && comparison.correctness.gaps.empty()) {
    return {"Gate passed", "The gate passes"};
  }
  return {"Gate found no regression", "The gate found no regression"};
}

std::string total_line(const ComparedTotal& total) {
  std::string line = fmt::format("Model total ({}): {} to {} for {}, new/base {:.3f}", total.model,
                                 duration(total.base_us), duration(total.new_us),
                                 count_of(total.calls, "call"), total.new_us / total.base_us);
  if (total.left_out > 0) {
    line += fmt::format(", not counting {} that the two sides did not time alike",
                        count_of(total.left_out, "case"));
  }
  return line;
}

std::string side_line(std::string_view side, const std::string& setup,
                      const std::map<std::string, std::string>& tags) {
  return fmt::format("{} {}{}{}", side, setup, tags.empty() ? "" : "; ", tags_text(tags));
}

std::vector<std::string> closing_of(const Comparison& comparison) {
  std::vector<std::string> lines = comparison.notes;
  for (const ComparedTotal& total : comparison.totals) lines.push_back(total_line(total));
  if (comparison.mean_ratio) {
    lines.push_back(fmt::format("Geometric mean of new/base: {:.3f}", *comparison.mean_ratio));
  }
  lines.push_back(verdict_counts(comparison));
  if (std::ranges::any_of(comparison.cases,
                          [](auto& row) { return row.fails && !needs_remark(row); })) {
    lines.emplace_back("If cases were dropped on purpose, pass --allow-missing.");
  }
  lines.push_back(conclusion(comparison));
  return lines;
}

}  // namespace

std::string conclusion(const Comparison& comparison) {
  return fmt::format("{}: it judged speed in {} and correctness in {}.", outcome(comparison).second,
                     comparison.speed.text(), comparison.correctness.text());
}

Document to_document(const Comparison& comparison) {
  Document document{.title = outcome(comparison).first,
                    .opening = {side_line("Base:", comparison.base, comparison.base_tags),
                                side_line("New: ", comparison.next, comparison.new_tags)},
                    .closing = closing_of(comparison)};
  Table table{.columns = {{"name"},
                          {"case", Align::by_parts},
                          {"base", Align::right, Importance::high},
                          {"new", Align::right},
                          {"new/base", Align::right},
                          {"+/-", Align::right, Importance::low},
                          {"verdict"},
                          {"note", Align::left, Importance::high}}};
  for (const ComparedCase& row : comparison.cases) {
    table.rows.push_back(cells_of(row));
    if (!needs_remark(row)) continue;
    document.remarks.push_back(
        {{fmt::format("{}: {}", name(row.verdict), row.id), Tone::bad}, row.detail});
  }
  document.tables.push_back(std::move(table));
  return document;
}

}  // namespace onegpu::app
