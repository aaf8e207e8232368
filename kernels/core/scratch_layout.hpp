// The layouts of scratch that planners and the executor agree on.
#pragma once

#include <cstdint>

#include "onegpu/detail/rounding.hpp"
#include "onegpu/plan.hpp"

namespace onegpu {

/// Scratch starts on a cache line, wherever the caller puts it. Plan::scratch has room for that.
inline constexpr std::uint64_t scratch_alignment = 128;

/// What a dispatch's further arguments take of the scratch, ahead of its offset 0.
inline std::uint64_t scratch_bytes_of(const MoreArguments& more) {
  return round_up(8 * more.addresses.size() + 4 * more.words.size(), scratch_alignment);
}

/// A grid that the device computes has three words for each piece of so many workgroups, which
/// every device can run at once.
inline constexpr std::uint32_t grid_piece = 65535;
constexpr std::uint64_t grid_bytes(std::uint64_t most_workgroups) {
  return divide_up(most_workgroups, grid_piece) * 3 * sizeof(std::uint32_t);
}

}  // namespace onegpu
