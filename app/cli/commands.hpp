// Every command. A new one is a file NAME_command.cpp, a line here and a row in commands.cpp.
#pragma once

#include <span>

#include "cli/command.hpp"
#include "model/operation.hpp"

namespace onegpu::app {

Command operation_command(const OperationModel& operation);
Command run_command();
Command convert_command();
Command suites_command();
Command devices_command();
Command survey_command();
Command variants_command();
Command tune_command();
Command calibrate_command();
Command compare_command();
Command history_command();
Command report_command();
Command merge_command();
Command completion_command();
Command manual_command();

/// In the order of the help.
std::span<const Command> all_commands();

}  // namespace onegpu::app
