#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/report_files.hpp"
#include "gate/comparison_view.hpp"

namespace onegpu::app {
namespace {

ExitCode compare(const Arguments& arguments) {
  const std::vector inputs{arguments.value("BASE"), arguments.value("NEW")};
  const GateOptions options = gate_options(arguments);
  const OutputPaths paths = output_paths(arguments);
  const std::vector<NamedReport> reports = read_reports(inputs);
  check_outputs(paths, inputs);

  const Comparison comparison = compare_reports(reports[0].report, reports[1].report, options);
  const bool passed = comparison.failures() == 0;
  try {
    write_outputs(comparison, paths);
    if (!writes_to_stdout(paths)) print(to_terminal(to_document(comparison), use_colour()));
  } catch (const WriteError& error) {
    if (passed) throw;
    log_error(error.what());  // A regression goes before a file that was not written.
  }
  return passed ? ExitCode::ok : ExitCode::failed;
}

}  // namespace

Command compare_command() {
  std::vector<Option> options{
      {.name = "BASE", .help = "The baseline's JSON report", .required = true},
      {.name = "NEW", .help = "The JSON report to judge", .required = true},
      {"--markdown", "FILE", "For a pull request or a job summary; - is stdout", "Reports"},
      {"--json", "FILE", "The verdicts as JSON", "Reports"},
      {"--csv", "FILE", "The verdicts as CSV", "Reports"},
      {"--junit", "FILE", "The verdicts as JUnit XML", "Reports"}};
  std::ranges::move(gate_flags(), std::back_inserter(options));
  return {.name = "compare",
          .summary = "Gate on regressions, and give the time ratios of any two reports",
          .notes =
              "Exits 1 on a slowdown, a new failure, a changed deterministic digest or a missing "
              "case.\nAcross devices, a slowdown does not fail.",
          .example = "baseline.json new.json --markdown summary.md",
          .options = std::move(options),
          .run = compare};
}

}  // namespace onegpu::app
