#include "platform/signals.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace onegpu::app {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<int> exit_code{0};
std::atomic<int> signals_seen{0};

extern "C" void on_signal(int number) {
  std::signal(number, on_signal);
  exit_code = 128 + number;
  // Not the second: timeout(1) signals the process and then its group.
  if (++signals_seen >= 3) std::_Exit(exit_code);
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_signal);
  // A run under nohup is meant to outlive its terminal.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::signal(SIGHUP, on_signal);
}

void ignore_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) std::signal(number, SIG_IGN);
}

std::optional<int> signal_exit_code() {
  if (exit_code == 0) return std::nullopt;
  return exit_code.load();
}

}  // namespace onegpu::app
