// Loops on all of the host's cores. The library and the tool share them; they are no part of the
// library's interface.
#pragma once

#include <cstdint>
#include <functional>

namespace onegpu {

unsigned worker_count();

/// Calls `body(index, worker)` for each index below `count`, with worker < worker_count(). No two
/// calls with the same worker overlap. The first exception ends the loop and is thrown again.
void parallel_for(std::uint64_t count, const std::function<void(std::uint64_t, unsigned)>& body);

/// Calls `body(begin, end)` for consecutive ranges of `grain` indices; the last may be shorter.
void parallel_ranges(std::uint64_t count, std::uint64_t grain,
                     const std::function<void(std::uint64_t, std::uint64_t)>& body);

}  // namespace onegpu
