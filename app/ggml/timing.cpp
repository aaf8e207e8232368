#include "ggml/timing.hpp"

#include <algorithm>
#include <cmath>

#include "measure/stopping_rule.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::app::ggml {
namespace {

/// ggml offers no timer of the device. The host's clock also sees the start of a graph and the wait
/// for its end, so a sample is far longer than ours.
constexpr double sample_us = 20e3;
constexpr double most_calls = 2000;

std::size_t calls_for(double call_us) {
  return static_cast<std::size_t>(std::ceil(std::min(sample_us / call_us, most_calls)));
}

/// Returns the time of one call.
double warm_up(ggml_backend_t backend, const Call& call, double duration_us) {
  double call_us = CallBatch(backend, call, 1).run_us();
  for (double spent_us = call_us; spent_us < duration_us;) {
    const std::size_t calls = calls_for(call_us);
    call_us = CallBatch(backend, call, calls).run_us();
    spent_us += call_us * static_cast<double>(calls);
  }
  return call_us;
}

}  // namespace

Samples time_calls(ggml_backend_t backend, const Call& call, const Rotation& rotation,
                   std::optional<std::size_t> iterations) {
  // Who asks for few samples wants a quick answer.
  const double duration_us =
      iterations ? std::min(warm_up_us, 1e3 * static_cast<double>(*iterations)) : warm_up_us;
  const std::size_t wanted = calls_for(warm_up(backend, call, duration_us));
  Samples samples{.calls_each = round_up(wanted, rotation.copies)};
  CallBatch batch(backend, call, samples.calls_each, rotation);
  // A back end allocates what a longer graph needs when it first meets one.
  if (samples.calls_each > 1) batch.run_us();
  std::vector<double>& times = samples.times_us;
  double elapsed_us = 0;
  while (iterations ? times.size() < *iterations : !enough_samples(times, elapsed_us)) {
    elapsed_us += times.emplace_back(batch.run_us()) * static_cast<double>(samples.calls_each);
  }
  return samples;
}

}  // namespace onegpu::app::ggml
