#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/report_files.hpp"
#include "console/console.hpp"
#include "gate/history_view.hpp"
#include "onegpu/detail/parallel.hpp"
#include "page/pages.hpp"

namespace onegpu::app {
namespace {

ExitCode history(const Arguments& arguments) {
  const std::vector<std::string> inputs = arguments.values("FILE");
  GateOptions options = gate_options(arguments);
  options.threshold = threshold_of(arguments).value_or(default_history_threshold);
  const OutputPaths paths = output_paths(arguments);
  Claims claims(inputs);
  claim_outputs(claims, paths, {.json = FileKind::history_json});
  std::vector<PastRun> runs(inputs.size());
  parallel_for(inputs.size(), [&](std::uint64_t i, unsigned /*worker*/) {
    runs[i] = read_past_run(inputs[i], arguments.value("--by"));
  });

  const History found = make_history(std::move(runs), options);
  try {
    write_outputs({{paths.json, [&] { return to_json(found); }},
                   {paths.html, [&] { return to_html(found); }},
                   {paths.markdown, [&] { return to_markdown(to_document(found)); }}});
    if (!writes_to_stdout(paths)) print(to_terminal(to_document(found), stdout_terminal()));
  } catch (const WriteError& error) {
    if (found.passed()) throw;
    log_error(error.what());  // A regression goes before a file that was not written.
  }
  return found.passed() ? ExitCode::ok : ExitCode::failed;
}

}  // namespace

Command history_command() {
  const std::vector<Option> options{
      {.name = "FILE", .help = "JSON reports", .repeatable = true, .required = true},
      {"--by", "TAG", "Name each report by this --tag of its run (default: its file)"},
      {"--html", "FILE", "One page that opens offline; - is stdout", "Reports"},
      {"--json", "FILE", "Every time and every change", "Reports"},
      {"--markdown", "FILE", "The changes, for a job summary", "Reports"},
      {"--threshold", "PERCENT",
       "The smallest change to report, unless a case has its own (default 3%)", "Gate"}};
  return {.name = "history",
          .summary = "Find steps and slow drift in the reports of one device over time",
          .notes =
              "Reports are ordered by their dates. Exits 1 if the newest has regressed, "
              "has a case that fails, or cannot be judged.",
          .example = "nightly-*.json --by commit --html history.html",
          .options = joined({options, gate_flags()}),
          .run = history};
}

}  // namespace onegpu::app
