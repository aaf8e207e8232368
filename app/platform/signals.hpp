// Ctrl-C, SIGTERM and the closing of the terminal, turned into a request to stop.
#pragma once

#include <optional>

namespace onegpu::app {

/// From now on the signals only set signal_exit_code(). A third one ends the process at once.
void catch_interrupts();

/// For a process whose parent decides what follows from them.
void ignore_interrupts();

/// What a shell would give for the signal that came, if one did.
std::optional<int> signal_exit_code();

}  // namespace onegpu::app
