#include <fmt/format.h>

#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/run_options.hpp"
#include "cli/running.hpp"

namespace onegpu::app {

Command operation_command(const OperationModel& operation) {
  const auto run = [&operation](const Arguments& arguments) {
    Settings settings = settings_from(arguments);
    put(settings, "op", {std::string(operation.name)});
    return run_workload(workload_from_flags(settings), arguments);
  };
  return {.name = std::string(operation.name),
          .summary = std::string(operation.summary),
          .notes = fmt::format("{}\nThe tensors that --input names are {}.", lists_help,
                               fmt::join(operation.inputs, ", ")),
          .example = std::string(operation.example),
          .options = joined({problem_flags(operation), case_option_flags(), run_flags()}),
          .run = run};
}

}  // namespace onegpu::app
