#include "gate/past_run.hpp"

#include <fmt/format.h>

#include <regex>
#include <string_view>

#include "files/files.hpp"
#include "gate/result_pair.hpp"
#include "model/case.hpp"
#include "model/text.hpp"
#include "report/json.hpp"
#include "report/summary.hpp"

namespace onegpu::app {
namespace {

/// The samples are most of a report's text and of the time to parse it, and are not needed here.
std::string without_samples(std::string_view json) {
  constexpr std::string_view list_start = R"("samples_us":[)";
  std::string kept;
  for (std::size_t at = 0; (at = json.find(list_start)) != std::string_view::npos;) {
    const std::size_t list_end = json.find(']', at);
    if (list_end == std::string_view::npos) break;
    kept += json.substr(0, at + list_start.size());
    json.remove_prefix(list_end);
  }
  return kept.append(json);
}

PastResult past_result(const Result& result) {
  PastResult past{result.id,    result.name,      result.suite,
                  result.count, result.threshold, result.status};
  if (past.failed() || !past.ran()) {
    past.message = result.message;
    past.command = result.command;
  }
  if (vouches_for_digest(result)) {
    past.digest = result.verification->digest;
    past.input_digest = result.verification->input_digest;
  }
  if (!has_speed(result)) return past;
  past.us = result.timing->median_us;
  past.spread = result.timing->spread;
  past.relative_clock = result.timing->relative_clock.value_or(1);
  past.method = result.timing->method + ' ' + cache_policy(*result.timing);
  return past;
}

std::string device_of(const Report& report) {
  // Mesa puts its compiler's version, which is the driver's affair, into a device's name.
  const std::string name =
      std::regex_replace(report.device.name, std::regex("LLVM [0-9.]+"), "LLVM");
  return fmt::format("{} ({}); {}", name, report.device.type, report.tool.name);
}

std::string label_of(const Report& report, const std::string& path, const std::string& tag) {
  if (tag.empty()) return path;
  if (const auto found = report.tags.find(tag); found != report.tags.end()) return found->second;
  throw InputError(fmt::format(
      "{} has no tag {}; {}", path, in_quotes(tag),
      report.tags.empty() ? "a run records one with --tag" : "it has " + tags_text(report.tags)));
}

}  // namespace

PastRun read_past_run(const std::string& path, const std::string& label_tag) {
  const Report report = parse_report(without_samples(read_json_text(path)), path);
  PastRun run{.source = path,
              .label = label_of(report, path, label_tag),
              .started = report.started,
              .commit = report.tags.contains("commit") ? report.tags.at("commit") : "",
              .setup = device_text(report.device) + "; " + report.tool.name,
              .device = device_of(report),
              .driver = report.device.driver,
              .stored_profile = report.stored_profile.value_or("none"),
              .complete = report.complete};
  for (const Result& result : report.results) {
    if (result.status != Status::planned) run.results.push_back(past_result(result));
  }
  return run;
}

}  // namespace onegpu::app
