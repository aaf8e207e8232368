// A run as people read it.
#include <fmt/format.h>

#include "report/ranking.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"
#include "report/text.hpp"
#include "report/totals_view.hpp"

namespace onegpu::app {
namespace {

Tone tone_of(const Result& result) {
  if (is_failure(result)) return Tone::bad;
  if (result.status == Status::passed) return Tone::good;
  return result.status == Status::planned ? Tone::plain : Tone::doubtful;
}

Cell check_of(const Verification& verification) {
  if (verification.blind_spots.empty()) return {verification.method};
  return {verification.method + ", weak", Tone::doubtful};
}

std::vector<Cell> cells_of_result(const Result& result) {
  const bool checked = result.verification && result.verification->method != "off";
  std::vector<Cell> row{{result.name},
                        {result.id},
                        {result.count == 1 ? "" : std::to_string(result.count)},
                        {result.variant},
                        {std::string(name(result.status)), tone_of(result)},
                        checked ? check_of(*result.verification) : Cell{},
                        {checked ? fmt::format("{:.2g}", result.verification->max_error) : ""},
                        {result.recorded_us ? duration(*result.recorded_us) : ""}};
  if (has_speed(result)) {
    row.insert(row.end(), {{duration(result.timing->median_us)},
                           {result.timing->cold_us ? duration(*result.timing->cold_us) : ""},
                           {fmt::format("{:.1f}%", 100 * result.timing->spread)},
                           {std::to_string(result.timing->samples_us.size())},
                           {figure(giga_rate(result.flops, result))},
                           {figure(giga_rate(result.bytes, result))}});
    if (result.limit) {
      row.push_back({fmt::format("{:.0f}%", 100 * result.limit->share)});
      row.push_back({peak_name(result.limit->peak)});
    }
  }
  return row;
}

}  // namespace

Document to_document(const Report& report) {
  Document document{.title = "onegpu-bench", .closing = summary_lines(report)};
  if (report.device.type != "none") {
    document.opening.push_back("Device: " + device_text(report.device));
  }
  std::vector<std::string> peaks;
  for (const auto& [key, peak] : report.device.peaks) {
    peaks.push_back(peak_name(key) + " " + peak_text(key, peak));
  }
  if (!peaks.empty()) document.opening.push_back(fmt::format("Peaks: {}", fmt::join(peaks, ", ")));
  for (const auto& [key, value] : report.tags) {
    document.opening.push_back(fmt::format("Tag: {}={}", key, value));
  }
  Table table{.columns = {{"name"},
                          {"case", Align::by_parts},
                          {"count", Align::right, Importance::high},
                          {"variant", Align::left, Importance::low},
                          {"status"},
                          {"check", Align::left, Importance::low},
                          {"max error", Align::right, Importance::low},
                          {"recorded", Align::right, Importance::high},
                          {"median", Align::right},
                          {"cold", Align::right, Importance::high},
                          {"spread", Align::right, Importance::low},
                          {"samples", Align::right, Importance::low},
                          {"GFLOP/s", Align::right, Importance::high},
                          {"GB/s", Align::right, Importance::high},
                          {"of peak", Align::right, Importance::high},
                          {"limit", Align::left, Importance::low},
                          {"time/ours", Align::right}}};
  const Ranking ranking(report.results);
  for (const Result& result : report.results) {
    table.rows.push_back(cells_of_result(result));
    table.rows.back().resize(table.columns.size());
    if (result.guest) table.rows.back().back() = {ranking.time_over_ours(result)};
    if (const std::string text = explanation(result); !text.empty()) {
      document.remarks.push_back(
          {{fmt::format("{}: {}", name(result.status), result.id), tone_of(result)}, text});
    }
  }
  document.tables.push_back(std::move(table));
  if (Table ranks = ranking.table(); !ranks.rows.empty())
    document.tables.push_back(std::move(ranks));
  const TitledReport alone{"", &report};
  for (Table& totals : totals_side_by_side({&alone, 1})) {
    if (totals.columns.size() > 2) document.tables.push_back(std::move(totals));
  }
  return document;
}

}  // namespace onegpu::app
