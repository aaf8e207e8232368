// benchdnn's batch files, command lines and output.
#pragma once

#include <string_view>

#include "suite/loader.hpp"

namespace onegpu::app {

/// Options stay in force until --reset or the next command, and their lists multiply.
void read_benchdnn(InputFile& file, Loader& loader);

/// Whether the line starts as one of a batch file does.
bool is_benchdnn_line(std::string_view line);
/// Whether it runs benchdnn, or is benchdnn's own note of how to run a problem again.
bool has_benchdnn_command(std::string_view line);

}  // namespace onegpu::app
