#include <fmt/format.h>

#include <algorithm>

#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/report_files.hpp"
#include "gate/comparison_view.hpp"
#include "report/json.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

/// Why a report would make a baseline that hides faults; empty if it would not.
std::string flaw_as_baseline(const Report& report, const Comparison& comparison,
                             const GateOptions& options) {
  const auto wrong = static_cast<std::size_t>(std::ranges::count_if(report.results, is_failure));
  if (wrong > 0) return fmt::format("it has {} that failed", count_of(wrong, "case"));
  if (!report.complete) return "its run is incomplete";
  if (comparison.correctness.gaps.contains(Gap::missing) && !options.allow_missing) {
    return "it lacks cases of the baseline; pass --allow-missing to drop them";
  }
  return {};
}

void accept(const NamedReport& base, const NamedReport& next, const Comparison& comparison,
            const GateOptions& options) {
  if (const std::string flaw = flaw_as_baseline(next.report, comparison, options); !flaw.empty()) {
    throw InputError(fmt::format("{} is not accepted as the baseline: {}", next.source, flaw));
  }
  replace_file(base.source, to_json(next.report));
  log_note(fmt::format("Accepted: {} now holds the run of {}.", base.source, next.source));
}

ExitCode compare(const Arguments& arguments) {
  const std::vector inputs{arguments.value("BASE"), arguments.value("NEW")};
  const GateOptions options = gate_options(arguments);
  const OutputPaths paths = output_paths(arguments);
  const std::vector<NamedReport> reports = read_reports(inputs);
  check_outputs(paths, inputs);

  const Comparison comparison = compare_reports(reports[0].report, reports[1].report, options);
  try {
    write_outputs(comparison, paths);
    if (writes_to_stdout(paths)) {
      log_note(conclusion(comparison));
    } else {
      print(to_terminal(to_document(comparison), stdout_terminal()));
    }
  } catch (const WriteError& error) {
    if (comparison.passed() || arguments.is_on("--accept")) throw;
    log_error(error.what());  // A regression goes before a file that was not written.
  }
  if (!arguments.is_on("--accept")) return comparison.passed() ? ExitCode::ok : ExitCode::failed;
  accept(reports[0], reports[1], comparison, options);
  return ExitCode::ok;
}

}  // namespace

Command compare_command() {
  const std::vector<Option> options{
      {.name = "BASE", .help = "The baseline's JSON report", .required = true},
      {.name = "NEW", .help = "The JSON report to judge", .required = true},
      {"--markdown", "FILE", "For a pull request or a job summary; - is stdout", "Reports"},
      {"--json", "FILE", "The verdicts as JSON", "Reports"},
      {"--csv", "FILE", "The verdicts as CSV", "Reports"},
      {"--junit", "FILE", "The verdicts as JUnit XML", "Reports"},
      {"--threshold", "PERCENT",
       "The slowdown to allow in cases that have no threshold of their own (default 5%)", "Gate"},
      {"--accept", "", "Show the changes, then replace BASE with NEW and exit 0", "Gate"}};
  return {.name = "compare",
          .summary = "Gate on regressions, and give the time ratios of any two reports",
          .notes =
              "Exits 1 on a slowdown, a new failure, a changed deterministic digest or a missing "
              "case. Across devices, times are not judged.",
          .example = "baseline.json new.json --markdown summary.md",
          .options = joined({options, gate_flags()}),
          .run = compare};
}

}  // namespace onegpu::app
