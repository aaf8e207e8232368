// An overview as the JSON that the scripts of web/devices/ read.
#include <array>
#include <utility>
#include <variant>

#include "model/text.hpp"
#include "page/findings.hpp"
#include "page/overview_view.hpp"
#include "report/json_text.hpp"
#include "report/summary.hpp"

namespace onegpu::app {
namespace {

Json device_json(const Overview& overview, std::size_t index) {
  const OverviewDevice& device = overview.devices[index];
  const Report& report = *device.report;
  Json means = Json::array();
  for (std::size_t against = 0; against < overview.devices.size(); ++against) {
    const MeanSpeedup mean = overview.mean_speedup(index, against);
    means.push_back({{"value", or_null(mean.value)}, {"cases", mean.cases}});
  }
  return {{"label", device.label},
          {"device", device_text(report.device)},
          {"flag", "--device " + shell_word(report.device.name)},
          {"tool", tool_text(report.tool)},
          {"started", report.started},
          {"tags", report.tags},
          {"caveats", caveats(report)},
          {"peaks", report.device.peaks},
          {"passed", device.passed},
          {"failed", device.failed},
          {"other", device.other},
          {"missing", device.missing},
          {"agree", device.digests_agree},
          {"differ", device.digests_differ},
          {"means", std::move(means)}};
}

/// The first there is: another tool's report has none.
std::string command_of(const OverviewCase& row) {
  for (const OverviewCell& cell : row.cells) {
    if (cell.result != nullptr && !cell.result->command.empty()) return cell.result->command;
  }
  return {};
}

Json cell_json(const OverviewCell& cell, const std::string& usual_command) {
  Json json{{"status", cell.status()}};
  if (cell.result == nullptr) return json;
  const Result& result = *cell.result;
  json["variant"] = result.variant;
  if (cell.timed()) json["us"] = result.timing->median_us;
  if (cell.timed() && result.timing->cache == "cold") json["cold"] = cold_method(*result.timing);
  if (!result.message.empty()) json["message"] = result.message;
  if (!result.command.empty() && result.command != usual_command) json["command"] = result.command;
  if (result.limit) {
    json["limit"] = peak_name(result.limit->peak);
    json["share"] = result.limit->share;
  }
  if (!result.verification || result.status == Status::unverified) return json;
  if (result.mode == Mode::fast) {
    json["error"] = result.verification->max_error_over_bound;
  } else {
    json["digest"] = result.verification->digest;
    json["agreement"] = name(cell.agreement);
  }
  return json;
}

Json case_json(const OverviewCase& row) {
  const Result& first = *row.first;
  Json fields = Json::object();
  for (const auto& field : first.problem) {
    std::visit([&](const auto& value) { fields[field.first] = value; }, field.second);
  }
  const std::string command = command_of(row);
  Json cells = Json::array();
  for (const OverviewCell& cell : row.cells) cells.push_back(cell_json(cell, command));
  return {{"id", first.id},
          {"name", first.name},
          {"tags", first.tags},
          {"op", first.op},
          {"type", element_type(first)},
          {"mode", name(first.mode)},
          {"flops", first.flops},
          {"bytes", first.bytes},
          {"fields", std::move(fields)},
          {"command", command},
          {"warnings", timing_warnings(row)},
          {"cells", std::move(cells)}};
}

/// Each table as rows of text, of which the first has its titles.
Json totals_json(const Overview& overview) {
  Json tables = Json::array();
  for (Table& table : total_tables(overview)) {
    table.rows.insert(table.rows.begin(), titles_of(table));
    Json rows = Json::array();
    for (const std::vector<Cell>& row : table.rows) {
      Json& texts = rows.emplace_back(Json::array());
      for (const Cell& cell : row) texts.push_back(cell.text);
    }
    tables.push_back(std::move(rows));
  }
  return tables;
}

}  // namespace

std::string to_page_data(const Overview& overview) {
  Json devices = Json::array();
  for (std::size_t i = 0; i < overview.devices.size(); ++i) {
    devices.push_back(device_json(overview, i));
  }
  Json cases = Json::array();
  for (const OverviewCase& row : overview.cases) cases.push_back(case_json(row));
  const Cell correctness = correctness_of(overview);
  constexpr std::array tone_names{"plain", "good", "bad", "doubtful"};
  return by_lines({{"reference", overview.reference},
                   {"correctness", correctness.text},
                   {"tone", tone_names.at(static_cast<std::size_t>(correctness.tone))},
                   {"fastest", fastest_device_text(overview)},
                   {"warnings", overview_warnings(overview)},
                   {"devices", std::move(devices)},
                   {"totals", totals_json(overview)},
                   {"cases", std::move(cases)}});
}

}  // namespace onegpu::app
