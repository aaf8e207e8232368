#include "page/overview_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "page/findings.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "report/totals_view.hpp"

namespace onegpu::app {
namespace {

std::string key_of(std::size_t device) { return fmt::format("({})", device + 1); }

Cell count_cell(std::size_t count, Tone unless_zero = Tone::plain) {
  return {std::to_string(count), count == 0 ? Tone::plain : unless_zero};
}

Table device_table(const Overview& overview) {
  Table table{.columns = {{"device"},
                          {"driver", Align::left, Importance::low},
                          {"passed", Align::right},
                          {"failed", Align::right},
                          {"other", Align::right, Importance::low},
                          {"missing", Align::right, Importance::low},
                          {"speed", Align::right},
                          {"over cases", Align::right, Importance::high},
                          {"digests agree", Align::right, Importance::low},
                          {"differ", Align::right, Importance::high}}};
  for (std::size_t i = 0; i < overview.devices.size(); ++i) {
    const OverviewDevice& device = overview.devices[i];
    const MeanSpeedup mean = overview.mean_speedup(i, overview.reference);
    table.rows.push_back({{key_of(i) + ' ' + device.label},
                          {device.report->device.driver},
                          count_cell(device.passed),
                          count_cell(device.failed, Tone::bad),
                          count_cell(device.other),
                          count_cell(device.missing, Tone::doubtful),
                          {mean.value ? figure(*mean.value) + 'x' : "none"},
                          count_cell(mean.cases),
                          count_cell(device.digests_agree),
                          count_cell(device.digests_differ, Tone::bad)});
  }
  return table;
}

Cell time_cell(const OverviewCell& cell) {
  if (!cell.timed()) {
    const bool failed = cell.result != nullptr && is_failure(*cell.result);
    return {std::string(cell.status()), failed ? Tone::bad : Tone::doubtful};
  }
  return {duration(cell.result->timing->median_us)};
}

Cell digest_cell(const OverviewCase& row) {
  const auto any = [&](DigestAgreement agreement) {
    return std::ranges::count(row.cells, agreement, &OverviewCell::agreement) > 0;
  };
  if (any(DigestAgreement::differ)) return {"differ", Tone::bad};
  return {any(DigestAgreement::agree) ? "agree" : ""};
}

Table case_table(const Overview& overview) {
  Table table{.columns = {{"name"}, {"case", Align::by_parts}}};
  for (std::size_t i = 0; i < overview.devices.size(); ++i) {
    table.columns.push_back({key_of(i) + " time", Align::right, Importance::high});
    table.columns.push_back({key_of(i) + " speed", Align::right, Importance::low});
  }
  table.columns.push_back({"digests"});
  for (const OverviewCase& row : overview.cases) {
    std::vector<Cell> cells{{row.first->name}, {row.first->id}};
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const auto speedup = row.speedup(i, overview.reference);
      cells.push_back(time_cell(row.cells[i]));
      cells.push_back({speedup && i != overview.reference ? figure(*speedup) + 'x' : ""});
    }
    cells.push_back(digest_cell(row));
    table.rows.push_back(std::move(cells));
  }
  return table;
}

Cell exact(const std::optional<double>& value) { return {value ? fmt::format("{}", *value) : ""}; }

}  // namespace

std::vector<Table> total_tables(const Overview& overview) {
  std::vector<TitledReport> reports;
  for (std::size_t i = 0; i < overview.devices.size(); ++i) {
    const OverviewDevice& device = overview.devices[i];
    reports.insert(i == overview.reference ? reports.begin() : reports.end(),
                   {key_of(i) + ' ' + device.label, device.report});
  }
  return totals_side_by_side(reports);
}

Document to_document(const Overview& overview) {
  Document document{.title = "onegpu-bench: devices compared",
                    .opening = {correctness_of(overview).text},
                    .tables = {device_table(overview)}};
  std::ranges::move(total_tables(overview), std::back_inserter(document.tables));
  document.tables.push_back(case_table(overview));
  if (std::string fastest = fastest_device_text(overview); !fastest.empty()) {
    document.opening.push_back(std::move(fastest));
  }
  document.closing = overview_warnings(overview);
  document.opening.push_back(fmt::format(
      "Speed is the time of {} {} over a device's own; a device's is the geometric mean.",
      key_of(overview.reference), overview.devices[overview.reference].label));
  for (std::size_t i = 0; i < overview.devices.size(); ++i) {
    for (const std::string& caveat : caveats(*overview.devices[i].report)) {
      document.closing.push_back(key_of(i) + ' ' + caveat);
    }
  }
  return document;
}

std::string to_csv(const Overview& overview) {
  Table table;
  for (const char* title : {"row", "device", "driver", "speed", "id", "name", "status", "median_us",
                            "gflops", "gbps", "digests", "passed", "failed", "other", "missing",
                            "speed_cases", "digests_agree", "digests_differ"}) {
    table.columns.push_back({title});
  }
  const auto add_row = [&](const char* kind, const OverviewDevice& device,
                           const std::optional<double>& speed) -> std::vector<Cell>& {
    return table.rows.emplace_back(
        std::vector<Cell>{{kind}, {device.label}, {device.report->device.driver}, exact(speed)});
  };
  for (std::size_t i = 0; i < overview.devices.size(); ++i) {
    const OverviewDevice& device = overview.devices[i];
    const MeanSpeedup mean = overview.mean_speedup(i, overview.reference);
    const std::array counts{device.passed,        device.failed, device.other,
                            device.missing,       mean.cases,    device.digests_agree,
                            device.digests_differ};
    std::vector<Cell>& cells = add_row("summary", device, mean.value);
    cells.resize(table.columns.size() - counts.size());
    for (const std::size_t count : counts) cells.push_back(count_cell(count));
  }
  for (const OverviewCase& row : overview.cases) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const OverviewCell& cell = row.cells[i];
      const Result* result = cell.result;
      std::vector<Cell>& cells =
          add_row("case", overview.devices[i], row.speedup(i, overview.reference));
      cells.insert(cells.end(), {{row.first->id},
                                 {row.first->name},
                                 {std::string(cell.status())},
                                 cell.timed() ? exact(result->timing->median_us) : Cell(),
                                 cell.timed() ? exact(giga_rate(result->flops, *result)) : Cell(),
                                 cell.timed() ? exact(giga_rate(result->bytes, *result)) : Cell(),
                                 {std::string(name(cell.agreement))}});
      cells.resize(table.columns.size());
    }
  }
  return to_csv(table);
}

}  // namespace onegpu::app
