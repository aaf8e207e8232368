#include "native/steps.hpp"

#include <thread>

#include "native/widened_memory.hpp"

namespace onegpu::app {

void Steps::fill(const Memory& memory, std::uint32_t word) {
  const auto* widened = dynamic_cast<const WidenedMemory*>(&memory);
  add(Fill32{stored_range(memory), widened != nullptr ? widened->stored_word(word) : word});
}

void Steps::copy(const Memory& from, const Memory& to) {
  add(Copy{stored_range(from), stored_range(to)});
}

std::uint32_t Steps::timestamp() {
  add(Timestamp{timestamps_});
  return timestamps_++;
}

bool poll(const std::function<bool()>& is_done, std::chrono::nanoseconds timeout) {
  const auto start = std::chrono::steady_clock::now();
  while (!is_done()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited >= timeout) return false;
    // Short enough that a GPU keeps its clock, and no spinning, since the device may be this CPU.
    std::this_thread::sleep_for(std::chrono::microseconds(20) + waited / 32);
  }
  return true;
}

}  // namespace onegpu::app
