#include "cli/report_files.hpp"

#include <future>

#include "model/case.hpp"
#include "model/values.hpp"
#include "platform/paths.hpp"
#include "report/json.hpp"

namespace onegpu::app {

std::vector<Option> gate_flags() {
  return {
      {"--strict", "", "Fail also on what could not be judged, and on old failures (default)",
       "Gate"},
      {"--no-strict", "", "Fail only on a regression that was found", "Gate"},
      {"--correctness-only", "", "Show the times, but gate only on results and digests", "Gate"},
      {"--allow-missing", "", "Pass although cases that ran before are missing", "Gate"}};
}

std::optional<double> threshold_of(const Arguments& arguments) {
  if (!arguments.has("--threshold")) return {};
  try {
    return parse_fraction(arguments.value("--threshold"));
  } catch (const InputError& error) {
    throw InputError(std::string("--threshold: ") + error.what());
  }
}

GateOptions gate_options(const Arguments& arguments) {
  if (arguments.has("--strict") && arguments.has("--no-strict")) {
    throw InputError("--strict and --no-strict contradict each other; give one");
  }
  return {.threshold = threshold_of(arguments).value_or(default_threshold),
          .allow_missing = arguments.is_on("--allow-missing"),
          .strict = arguments.has("--strict") ? arguments.is_on("--strict")
                                              : !arguments.is_on("--no-strict"),
          .correctness_only = arguments.is_on("--correctness-only")};
}

OutputPaths output_paths(const Arguments& arguments) {
  const auto path = [&](std::string_view flag) {
    const std::string given = arguments.value(flag);
    return given == standard_output_file ? std::string(stdout_path) : given;
  };
  return {.json = path("--json"),
          .csv = path("--csv"),
          .junit = path("--junit"),
          .benchmark_json = path("--benchmark-json"),
          .markdown = path("--markdown"),
          .html = path("--html")};
}

std::vector<NamedReport> read_reports(const std::vector<std::string>& paths) {
  std::vector<NamedReport> reports;
  for (std::size_t i = 0; i < paths.size(); i += 2) {
    // Two at a time, since reading is most of a large comparison's time.
    std::future<Report> second;
    if (i + 1 < paths.size()) second = std::async(std::launch::async, read_report, paths[i + 1]);
    reports.push_back({paths[i], read_report(paths[i])});
    if (second.valid()) reports.push_back({paths[i + 1], second.get()});
  }
  return reports;
}

}  // namespace onegpu::app
