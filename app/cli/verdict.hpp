// From what happened to an exit code.
#pragma once

#include <span>

#include "cli/command.hpp"
#include "model/result.hpp"

namespace onegpu::app {

/// An interruption goes before a wrong result, and that before any other trouble.
ExitCode worse(ExitCode one, ExitCode other);

ExitCode exit_code_of(std::span<const Result> results);

}  // namespace onegpu::app
