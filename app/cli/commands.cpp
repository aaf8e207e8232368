#include "cli/commands.hpp"

#include <array>

namespace onegpu::app {

std::span<const Command> all_commands() {
  // clang-format off
  static constexpr std::array others{
      run_command,
      devices_command,
      survey_command,
      variants_command,
      tune_command,
      calibrate_command,
      compare_command,
      history_command,
      report_command,
      merge_command,
      suites_command,
      convert_command,
      completion_command,
      manual_command,
  };
  // clang-format on
  static const std::vector<Command> commands = [] {
    std::vector<Command> all;
    for (const OperationModel& model : operation_models()) all.push_back(operation_command(model));
    for (const auto describe_command : others) all.push_back(describe_command());
    return all;
  }();
  return commands;
}

}  // namespace onegpu::app
