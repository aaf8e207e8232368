// How much of a product one workgroup takes at a time, and how its threads share that out.
#pragma once

#include <cstdint>

#include "planning/interfaces.hpp"

namespace onegpu::planning {

struct Tile {
  std::uint32_t m = 1, n = 1, k = 1;     ///< One step of a workgroup.
  std::uint32_t part_m = 1, part_n = 1;  ///< The sums of one thread, or of one subgroup.
  std::uint32_t schedule = SIMPLE;       ///< As in shaders/loops/schedules.glsl.
  std::uint32_t part_k = k;              ///< What a thread or subgroup takes of a step.

  /// The threads, or the subgroups, that take a step.
  [[nodiscard]] constexpr std::uint32_t parts() const {
    return (m + part_m - 1) / part_m * (n / part_n) * (k / part_k);
  }
};

}  // namespace onegpu::planning
