// Every command. A new one is a file, a line here, and a line in main.cpp and CMakeLists.txt.
#pragma once

#include "cli/command.hpp"
#include "model/operation.hpp"

namespace onegpu::app {

Command operation_command(const OperationModel& operation);
Command run_command();
Command devices_command();
Command variants_command();

}  // namespace onegpu::app
