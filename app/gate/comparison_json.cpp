// A comparison as JSON, and its cases as CSV with the same keys.
#include "gate/comparison_view.hpp"
#include "report/json_text.hpp"

namespace onegpu::app {
namespace {

constexpr int comparison_schema_version = 1;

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

Json json_of(const Coverage& coverage) {
  Json gaps = Json::object();
  for (const auto& [gap, count] : coverage.gaps) gaps[std::string(name(gap))] = count;
  return {{"judged", coverage.judged}, {"gaps", std::move(gaps)}};
}

Json json_of(const ComparedTotal& total) {
  return {{"model", total.model},   {"base_us", total.base_us},
          {"new_us", total.new_us}, {"ratio", total.new_us / total.base_us},
          {"calls", total.calls},   {"left_out", total.left_out}};
}

Json list_of(const auto& items) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(json_of(item));
  return list;
}

}  // namespace

std::string to_json(const Comparison& comparison) {
  return by_lines({{"comparison_version", comparison_schema_version},
                   {"passed", comparison.passed()},
                   {"strict", comparison.strict},
                   {"judged_enough", comparison.judged_enough},
                   {"speed", json_of(comparison.speed)},
                   {"correctness", json_of(comparison.correctness)},
                   {"base", comparison.base},
                   {"new", comparison.next},
                   {"base_tags", comparison.base_tags},
                   {"new_tags", comparison.new_tags},
                   {"times_gated", comparison.times_gated},
                   {"drift", comparison.drift},
                   {"mean_ratio", or_null(comparison.mean_ratio)},
                   {"totals", list_of(comparison.totals)},
                   {"notes", comparison.notes},
                   {"cases", list_of(comparison.cases)}});
}

std::string to_csv(const Comparison& comparison) {
  Table table;
  const Json blank = json_of(ComparedCase());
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
