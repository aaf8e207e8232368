// Ctrl-C, SIGTERM and SIGHUP, turned into a request to stop.
#pragma once

#include <optional>

#include "cli/command.hpp"

namespace onegpu::app {

/// From now on the signals only set interruption(). A third one ends the process at once.
void catch_interrupts();

/// The exit code for the signal that came, if one did.
std::optional<ExitCode> interruption();

}  // namespace onegpu::app
