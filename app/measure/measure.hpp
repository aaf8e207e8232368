// Times work on a device. docs/measuring.md gives the method.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "accelerator/accelerator.hpp"
#include "model/case.hpp"
#include "model/result.hpp"

namespace onegpu::app {

/// Records one call.
using RecordCall = std::function<void(Commands&)>;

/// For a cold time, each call has its own copy of the weights.
struct WeightCopies {
  double bytes_read = 0;  ///< Of one copy, by one call.
  /// Makes so many copies, or fewer if memory is short, and gives the call on each.
  std::function<std::vector<RecordCall>(std::uint32_t count)> make;
};

struct TimedWork {
  RecordCall record;
  /// Submits a list and waits for it.
  std::function<void(Commands&)> execute;
  /// For work that makes its own data grow: records putting it back, which precedes each sample.
  std::function<void(Commands&)> restore;
  std::uint32_t most_calls = std::numeric_limits<std::uint32_t>::max();  ///< Of one sample.
  std::optional<WeightCopies> copies;
};

/// In a cold measurement, so much other memory is touched between two uses of the same weights.
inline constexpr std::uint64_t eviction_bytes = std::uint64_t{256} << 20;

/// So many copies give that, where one call reads so many bytes of its own.
std::uint32_t copies_in_a_cycle(double bytes_read);

/// For a ClockWatch: some milliseconds of this work, which should be plain arithmetic.
std::function<double()> fixed_burst(const Accelerator& device, TimedWork arithmetic);

/// `iterations` is a fixed number of samples, in place of the stopping rule.
Timing measure(const Accelerator& device, const TimedWork& workload, Cache cache,
               std::optional<std::uint32_t> iterations);

}  // namespace onegpu::app
