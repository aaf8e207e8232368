// From the words of a command line to a command's arguments.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace onegpu::app {

/// `command_line` starts with the command's name. Throws InputError.
Arguments parse_arguments(const Command& command, const std::vector<std::string>& command_line);

}  // namespace onegpu::app
