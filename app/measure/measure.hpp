// Times work on a device. docs/measuring.md gives the method.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

#include "accelerator/accelerator.hpp"
#include "model/case.hpp"
#include "model/result.hpp"

namespace onegpu::app {

struct TimedWork {
  /// Records one call.
  std::function<void(Commands&)> record;
  /// Submits a list and waits for it.
  std::function<void(Commands&)> execute;
  /// For work that makes its own data grow: records putting it back, which precedes each sample.
  std::function<void(Commands&)> restore;
  std::uint32_t most_calls = std::numeric_limits<std::uint32_t>::max();  ///< Of one sample.
};

/// What a cold measurement allocates and overwrites before each sample.
inline constexpr std::uint64_t eviction_bytes = std::uint64_t{256} << 20;

/// For a ClockWatch: some milliseconds of this work, which should be plain arithmetic.
std::function<double()> fixed_burst(const Accelerator& device, TimedWork arithmetic);

/// `iterations` is a fixed number of samples, in place of the stopping rule.
Timing measure(const Accelerator& device, const TimedWork& workload, Cache cache,
               std::optional<std::uint32_t> iterations);

}  // namespace onegpu::app
