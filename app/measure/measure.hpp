// Times work on a device. docs/measuring.md gives the method.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

#include "model/case.hpp"
#include "model/result.hpp"
#include "onegpu/device.hpp"

namespace onegpu::app {

struct TimedWork {
  /// Records one call.
  std::function<void(CommandList&)> record;
  /// Submits a list and waits for it.
  std::function<void(CommandList&)> execute;
  /// For work that makes its own data grow: records putting it back, which precedes each sample.
  std::function<void(CommandList&)> restore;
  std::uint32_t most_calls = std::numeric_limits<std::uint32_t>::max();  ///< Of one sample.
};

/// What a cold measurement allocates and overwrites before each sample.
inline constexpr std::uint64_t eviction_bytes = std::uint64_t{256} << 20;

/// For a ClockWatch: some milliseconds of plain arithmetic.
std::function<double()> fixed_burst(const Device& device,
                                    std::function<void(CommandList&)> execute);

/// `iterations` is a fixed number of samples, in place of the stopping rule.
Timing measure(const Device& device, const TimedWork& workload, Cache cache,
               std::optional<std::uint32_t> iterations);

}  // namespace onegpu::app
