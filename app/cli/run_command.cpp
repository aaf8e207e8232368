#include <fmt/format.h>

#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/run_options.hpp"
#include "cli/running.hpp"

namespace onegpu::app {

Command run_command() {
  return {
      .name = "run",
      .summary = "Run suites, models, profiler traces, library logs and spreadsheets",
      .notes = fmt::format("An option overrides the files' own. So does any flag of a problem, "
                           "such as --dtype or --batch.\n{}",
                           lists_help),
      .example = "smoke --json report.json --csv report.csv",
      .options = joined({file_flags(), run_flags(), case_option_flags(), hidden_problem_flags()}),
      .run = [](const Arguments& arguments) {
        auto [workload, paths] = load_files(arguments);
        return run_workload(std::move(workload), arguments, paths);
      }};
}

}  // namespace onegpu::app
