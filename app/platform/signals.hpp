// Ctrl-C, SIGTERM and the closing of the terminal, turned into a request to stop.
#pragma once

#include <optional>
#include <stdexcept>

namespace onegpu::app {

/// The work was abandoned at the caller's wish, and has no result.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// From now on the signals only set signal_exit_code(). A third one ends the process at once.
void catch_interrupts();

/// For a process whose parent decides what follows from them.
void ignore_interrupts();

/// What a shell would give for the signal that came, if one did.
std::optional<int> signal_exit_code();

}  // namespace onegpu::app
