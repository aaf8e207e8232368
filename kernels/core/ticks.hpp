// Arithmetic on a device's timestamp counter.
#pragma once

#include <cstdint>

namespace onegpu {

/// The counter has `valid_bits` bits and may wrap between the two readings.
constexpr std::uint64_t ticks_between(std::uint64_t from, std::uint64_t to,
                                      std::uint32_t valid_bits) {
  const std::uint64_t difference = to - from;
  return valid_bits >= 64 ? difference : difference & ((std::uint64_t{1} << valid_bits) - 1);
}

}  // namespace onegpu
