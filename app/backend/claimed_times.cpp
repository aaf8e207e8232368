#include "backend/claimed_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <string>

#include "onegpu/error.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

/// In one microsecond.
struct Ceiling {
  double flops = 0, bytes = 0;

  [[nodiscard]] double time_us(const Operation& operation) const {
    return std::max(operation.flops() / flops, operation.bytes() / bytes);
  }
};

/// More than ten times what an H100 does on its matrix units, and moves in its memory.
constexpr Ceiling any_device{.flops = 1e10, .bytes = 2e8};
constexpr Ceiling any_device_on_bytes{.flops = 4e10, .bytes = 2e8};
/// No work is handed to a GPU or to other cores and back this soon, so a shorter call is one
/// core's.
constexpr double shortest_launch_us = 0.4;
constexpr Ceiling any_core{.flops = 2e7, .bytes = 2e6};
/// A device's clock and the host's need not agree exactly.
constexpr double clock_slack = 1.05;

double shortest_possible_us(const Operation& operation) {
  const auto inputs = operation.inputs();
  const bool has_bytes =
      std::ranges::any_of(inputs, [](const Tensor& input) { return size_of(input.element) == 1; });
  return std::max((has_bytes ? any_device_on_bytes : any_device).time_us(operation),
                  std::min(shortest_launch_us, any_core.time_us(operation)));
}

/// The largest unit in which the call would still fit into the job.
std::string likely_unit(double time, double shortest_us, double job_us) {
  for (const auto& [unit, us] : {std::pair{"seconds", 1e6}, {"milliseconds", 1e3}}) {
    if (time * us >= shortest_us && time * us <= job_us) return unit;
  }
  return {};
}

void require_reachable(double time_us, const Operation& operation, double job_us) {
  const double shortest_us = shortest_possible_us(operation);
  if (time_us >= shortest_us) return;
  const std::string unit = likely_unit(time_us, shortest_us, job_us);
  throw Error(fmt::format(
      "no device does this in {:.3g} us, which is {} TFLOP/s and {} TB/s: {}the clock may have "
      "stopped before the work was done",
      time_us, figure(operation.flops() / time_us / 1e6), figure(operation.bytes() / time_us / 1e6),
      unit.empty() ? ""
                   : fmt::format("the times look like {}, but must be microseconds; or ", unit)));
}

void require_within_job(const Timing& timing, double job_us) {
  const double once_us = std::reduce(timing.samples_us.begin(), timing.samples_us.end());
  const double total_us = once_us * timing.calls_per_sample + timing.cold_us.value_or(0);
  if (total_us <= job_us) return;
  const bool is_batched = timing.calls_per_sample > 1 && once_us <= job_us;
  throw Error(fmt::format("the samples add up to {}, but the whole job took {}: {}",
                          duration(total_us), duration(job_us / clock_slack),
                          is_batched ? "a sample must be the time of one call, not of its batch"
                                     : "each must be a measurement of its own, in microseconds "
                                       "and not in nanoseconds or ticks"));
}

}  // namespace

void require_possible_times(const std::optional<Timing>& timing, const Operation& operation,
                            std::chrono::duration<double> job_time) {
  if (!timing) throw Error("the program answered a timed job with no samples_us");
  const double job_us = clock_slack * std::chrono::duration<double, std::micro>(job_time).count();
  require_reachable(std::ranges::min(timing->samples_us), operation, job_us);
  if (timing->cold_us) require_reachable(*timing->cold_us, operation, job_us);
  require_within_job(*timing, job_us);
}

}  // namespace onegpu::app
