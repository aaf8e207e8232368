#include <fmt/format.h>

#include <algorithm>

#include "model/values.hpp"
#include "report/formats.hpp"
#include "report/json.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

using Row = std::vector<std::pair<std::string, std::string>>;

std::string printed(const auto& value) { return fmt::format("{}", value); }

std::string text_if(const std::optional<double>& value) { return value ? printed(*value) : ""; }

Row identity_of(const Result& result) {
  return {{"id", result.id},
          {"name", result.name},
          {"op", result.op},
          {"mode", printed(name(result.mode))}};
}

Row outcome_of(const Report& report, const Result& result) {
  const Verification check = result.verification.value_or(Verification());
  const bool checked = result.verification.has_value();
  const bool timed = has_speed(result);
  return {{"matrix_units", printed(result.matrix_units)},
          {"variant", result.variant},
          {"count", printed(result.count)},
          {"status", printed(name(result.status))},
          {"median_us", timed ? printed(result.timing->median_us) : ""},
          {"spread", timed ? printed(result.timing->spread) : ""},
          {"samples", timed ? printed(result.timing->samples_us.size()) : ""},
          {"gflops", timed ? printed(giga_rate(result.flops, result)) : ""},
          {"gbps", timed ? printed(giga_rate(result.bytes, result)) : ""},
          {"limit", result.limit ? result.limit->peak : ""},
          {"limit_share", result.limit ? printed(result.limit->share) : ""},
          {"cache", timed ? result.timing->cache : ""},
          {"scratch_bytes", printed(result.scratch_bytes)},
          {"verification", check.method},
          {"max_error", checked ? printed(check.max_error) : ""},
          {"mismatches", checked ? printed(check.mismatches) : ""},
          {"repeatable", checked ? printed(check.repeatable) : ""},
          {"digest", check.digest},
          {"input_digest", check.input_digest},
          {"seed", printed(result.seed)},
          {"fill", result.fill},
          {"suite", result.suite},
          {"tags", fmt::format("{}", fmt::join(result.tags, ","))},
          {"message", result.message},
          {"command", result.command},
          {"device", report.device.name},
          {"device_type", report.device.type},
          {"driver", report.device.driver},
          {"tuning", result.tuned ? report.tuning.value_or("") : ""},
          {"commit", report.tool.commit},
          {"limitation", report.tool.limitation},
          {"complete", printed(report.complete)},
          {"prepared", printed(result.prepared)},
          {"prepare_us", timed ? text_if(result.timing->prepare_us) : ""},
          {"blind_spots", fmt::format("{}", fmt::join(check.blind_spots, ","))},
          {"cold_us", timed ? text_if(result.timing->cold_us) : ""},
          {"cold_method", timed ? cold_method(*result.timing) : ""},
          {"role", result.role.value_or("")},
          {"recorded_us", text_if(result.recorded_us)},
          {"recorded_share", text_if(result.recorded_share)},
          {"stored_share", text_if(result.stored_share)},
          {"uses", result.uses.empty() ? "" : to_json(result.uses)}};
}

Row row_of(const Report& report, const Result& result, const std::vector<std::string>& fields) {
  Row row = identity_of(result);
  for (const std::string& field : fields) {
    const auto found = std::ranges::find(result.problem, field, &FieldValues::value_type::first);
    row.emplace_back(field, found == result.problem.end() ? "" : to_text(found->second));
  }
  std::ranges::move(outcome_of(report, result), std::back_inserter(row));
  for (const auto& [key, value] : report.tags) row.emplace_back("tag:" + key, value);
  return row;
}

}  // namespace

std::string to_csv(const Report& report) {
  std::vector<std::string> fields;
  for (const Result& result : report.results) {
    for (const auto& [field, value] : result.problem) {
      if (std::ranges::find(fields, field) == fields.end()) fields.push_back(field);
    }
  }
  // Line by line: a table of all cells would take several times the memory of its text.
  std::string out;
  const auto add_line = [&](const Result& result, std::string Row::value_type::*part) {
    for (const auto& cell : row_of(report, result, fields)) out.append(csv_text(cell.*part)) += ',';
    out.back() = '\n';
  };
  add_line({}, &Row::value_type::first);
  for (const Result& result : report.results) add_line(result, &Row::value_type::second);
  return out;
}

}  // namespace onegpu::app
