// Integer arithmetic of sizes, and the alignment that planners and the executor agree on.
#pragma once

#include <cstdint>

namespace onegpu {

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step;
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return divide_up(value, step) * step;
}

/// Scratch starts on a cache line, wherever the caller puts it. Plan::scratch has room for that.
inline constexpr std::uint64_t scratch_alignment = 128;

}  // namespace onegpu
