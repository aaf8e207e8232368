// Finds races and reads of unwritten shared memory in a trace. The log's order is one in which the
// accesses could have happened, but a race is found whichever of its two came first.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sanitizer/log.hpp"

namespace onegpu::app::sanitizer {

struct Race {
  Access first, second;
  std::uint32_t place = 0;  ///< One that both touch.
};

/// One example for each site, or pair of sites.
struct Hazards {
  std::vector<Race> races;
  std::vector<Access> unwritten_reads;
};

/// The first `gapless` accesses are all that there were until then; some may be missing after them.
Hazards find_hazards(std::span<const Site> sites, std::span<const Access> trace,
                     std::size_t gapless);

}  // namespace onegpu::app::sanitizer
