#include "gate/comparison_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/json_text.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

constexpr int comparison_schema_version = 1;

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

std::string conclusion(const Comparison& comparison) {
  if (const std::size_t failures = comparison.failures(); failures > 0) {
    return fmt::format("The gate FAILS on {}.", count_of(failures, "case"));
  }
  const auto unclear =
      std::ranges::count(comparison.cases, Verdict::inconclusive, &ComparedCase::verdict);
  if (unclear == 0 || !comparison.times_gated) return "The gate passes.";
  return fmt::format("The gate passes, but cannot vouch for the time of {}.",
                     count_of(static_cast<std::size_t>(unclear), "case"));
}

std::vector<std::string> closing_of(const Comparison& comparison) {
  std::vector<std::string> lines = comparison.notes;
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

Json json_of(const ComparedCase& row) {
  return {{"id", row.id},
          {"name", row.name},
          {"verdict", name(row.verdict)},
          {"fails", row.fails},
          {"base_us", or_null(row.base_us)},
          {"new_us", or_null(row.new_us)},
          {"ratio", or_null(row.ratio)},
          {"margin", row.ratio ? Json(row.margin) : Json()},
          {"threshold", row.threshold},
          {"detail", row.detail}};
}

}  // namespace

Document to_document(const Comparison& comparison) {
  Document document{.title = comparison.failures() == 0 ? "Gate passed" : "Gate failed",
                    .opening = {"Base: " + comparison.base, "New:  " + comparison.next},
                    .closing = closing_of(comparison)};
  Table table{.columns = {{"name"},
                          {"case"},
                          {"base", Align::right},
                          {"new", Align::right},
                          {"new/base", Align::right},
                          {"+/-", Align::right},
                          {"verdict"},
                          {"note"}}};
  for (const ComparedCase& row : comparison.cases) {
    table.rows.push_back(cells_of(row));
    if (!needs_remark(row)) continue;
    document.remarks.push_back(
        {{fmt::format("{}: {}", name(row.verdict), row.id), Tone::bad}, row.detail});
  }
  document.tables.push_back(std::move(table));
  return document;
}

std::string to_json(const Comparison& comparison) {
  Json cases = Json::array();
  for (const ComparedCase& row : comparison.cases) cases.push_back(json_of(row));
  return by_lines({{"comparison_version", comparison_schema_version},
                   {"passed", comparison.failures() == 0},
                   {"base", comparison.base},
                   {"new", comparison.next},
                   {"times_gated", comparison.times_gated},
                   {"drift", comparison.drift},
                   {"mean_ratio", or_null(comparison.mean_ratio)},
                   {"notes", comparison.notes},
                   {"cases", std::move(cases)}});
}

std::string to_csv(const Comparison& comparison) {
  Table table;
  const Json blank = json_of({});
  for (const auto& item : blank.items()) table.columns.push_back({item.key()});
  for (const ComparedCase& row : comparison.cases) {
    auto& cells = table.rows.emplace_back();
    for (const Json& value : json_of(row)) {
      const std::string text = value.is_string() ? value.get<std::string>() : compact(value);
      cells.push_back({value.is_null() ? "" : text});
    }
  }
  return to_csv(table);
}

}  // namespace onegpu::app
