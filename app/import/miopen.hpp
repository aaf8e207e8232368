// MIOpenDriver's conv command lines.
#pragma once

#include <string_view>

#include "import/log/logged_call.hpp"

namespace onegpu::app {

void read_miopen_command(const LoggedCall& command, Loader& loader);

/// Whether the line logs MIOpen's search for a kernel, which repeats the command but is no call.
bool is_miopen_search(std::string_view line);

}  // namespace onegpu::app
