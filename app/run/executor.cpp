#include "run/executor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>

namespace onegpu::app {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::duration<double> longest_wait = 100ms;

bool has_ended(const std::shared_ptr<Commands>& commands) {
  try {
    return commands->wait_for(0ns);
  } catch (const Error&) {
    return true;
  }
}

}  // namespace

Executor::~Executor() {
  release_finished();
  // Work cannot be stopped, and destroying it would wait for it. It ends with the process.
  if (!abandoned_.empty()) static_cast<void>(new (std::nothrow) auto(std::move(abandoned_)));
}

void Executor::checkpoint() const {
  if (interrupted_ && interrupted_()) throw Interrupted();
}

void Executor::execute(Commands& commands, std::chrono::duration<double> limit) {
  checkpoint();
  const auto start = std::chrono::steady_clock::now();
  const auto wait = std::chrono::ceil<std::chrono::nanoseconds>(std::min(limit, longest_wait));
  commands.submit();
  while (!commands.wait_for(wait)) {
    const bool late = std::chrono::steady_clock::now() - start >= limit;
    if (!late && !(interrupted_ && interrupted_())) continue;
    abandoned_.push_back(commands.shared_from_this());
    if (!late) throw Interrupted();
    throw Timeout(
        fmt::format("timeout: the device had not finished after {:.3g} s; --timeout sets "
                    "the limit",
                    limit.count()));
  }
}

void Executor::release_finished() { std::erase_if(abandoned_, has_ended); }

}  // namespace onegpu::app
