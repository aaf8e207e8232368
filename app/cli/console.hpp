// Results go to stdout; all that is said about the work goes to stderr.
#pragma once

#include <string_view>

namespace onegpu::app {

/// Throws WriteError.
void print(std::string_view text);

/// True if stdout is a terminal and NO_COLOR is unset or empty.
bool use_colour();

void log_note(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace onegpu::app
