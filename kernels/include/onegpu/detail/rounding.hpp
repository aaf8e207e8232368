// Rounding of sizes. The library and the tool share it; it is no part of the library's interface.
#pragma once

#include <cstdint>

namespace onegpu {

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t step) {
  return value / step + (value % step == 0 ? 0 : 1);
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return divide_up(value, step) * step;
}

}  // namespace onegpu
