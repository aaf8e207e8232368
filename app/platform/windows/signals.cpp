#include "platform/signals.hpp"

#include <windows.h>

#include <atomic>
#include <cstdlib>

namespace onegpu::app {
namespace {

// As a shell gives them for SIGHUP and SIGINT, so that scripts see the same on every system.
constexpr int console_closed = 129;
constexpr int interrupted = 130;

// A handler can reach nothing but globals.
std::atomic<int> exit_code{0};
std::atomic<int> events_seen{0};

/// It runs in a thread of its own.
BOOL WINAPI on_event(DWORD event) {
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  exit_code = is_key ? interrupted : console_closed;
  if (++events_seen >= 3) std::_Exit(exit_code);
  // A return would end the process. Until then it has some seconds for its reports.
  if (!is_key) Sleep(INFINITE);
  return TRUE;
}

BOOL WINAPI pass_over(DWORD /*event*/) { return TRUE; }

}  // namespace

void catch_interrupts() { SetConsoleCtrlHandler(on_event, TRUE); }

void ignore_interrupts() { SetConsoleCtrlHandler(pass_over, TRUE); }

std::optional<int> signal_exit_code() {
  if (exit_code == 0) return std::nullopt;
  return exit_code.load();
}

}  // namespace onegpu::app
