// The page is the files of page/ around the overview as JSON, which its scripts draw.
#include <fmt/format.h>

#include <set>

#include "model/text.hpp"
#include "page/overview_view.hpp"
#include "report/json_text.hpp"
#include "report/summary.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view markup =
#include "page_markup.inc"
    ;
constexpr std::string_view style =
#include "page_style.inc"
    ;
constexpr std::string_view script =
#include "page_script.inc"
    ;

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

Json cell_json(const OverviewCell& cell) {
  Json json{{"status", cell.status()}};
  if (cell.result == nullptr) return json;
  const Result& result = *cell.result;
  json["variant"] = result.variant;
  if (cell.timed()) json["us"] = result.timing->median_us;
  if (const std::string text = explanation(result); !text.empty()) json["message"] = text;
  if (!result.verification || result.verification->method == "off") return json;
  if (result.mode == Mode::fast) {
    json["error"] = result.verification->max_error_over_bound;
  } else {
    json["digest"] = result.verification->digest;
    json["bits"] = name(cell.agreement);
  }
  return json;
}

/// The fields that some id names. Only those can be swept.
std::set<std::string_view> named_fields(const Overview& overview) {
  std::set<std::string_view> names;
  for (const OverviewCase& row : overview.cases) {
    for (const auto part : split(row.first->id, '/')) names.insert(part.substr(0, part.find('=')));
  }
  return names;
}

Json case_json(const OverviewCase& row, const std::set<std::string_view>& named) {
  const Result& first = *row.first;
  Json sizes = Json::object();
  for (const auto& [field, value] : first.problem) {
    const auto* size = std::get_if<std::uint64_t>(&value);
    if (size != nullptr && named.contains(field)) sizes[field] = *size;
  }
  Json cells = Json::array();
  for (const OverviewCell& cell : row.cells) cells.push_back(cell_json(cell));
  return {{"id", first.id},           {"name", first.name},          {"tags", first.tags},
          {"op", first.op},           {"type", element_type(first)}, {"mode", name(first.mode)},
          {"flops", first.flops},     {"bytes", first.bytes},        {"sizes", std::move(sizes)},
          {"cells", std::move(cells)}};
}

/// With no "<", so that no text of a user's can end the element that holds it.
std::string data_of(const Overview& overview) {
  Json devices = Json::array();
  for (std::size_t i = 0; i < overview.devices.size(); ++i) {
    devices.push_back(device_json(overview, i));
  }
  const auto named = named_fields(overview);
  Json cases = Json::array();
  for (const OverviewCase& row : overview.cases) cases.push_back(case_json(row, named));
  std::string data;
  for (const char c : by_lines({{"reference", overview.reference},
                                {"devices", std::move(devices)},
                                {"cases", std::move(cases)}})) {
    data.append(c == '<' ? "\\u003c" : std::string_view(&c, 1));
  }
  return data;
}

}  // namespace

std::string to_html(const Overview& overview) {
  return fmt::format(fmt::runtime(markup), fmt::arg("style", style), fmt::arg("script", script),
                     fmt::arg("data", data_of(overview)));
}

}  // namespace onegpu::app
