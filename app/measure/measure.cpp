#include "measure/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "measure/statistics.hpp"
#include "measure/stopping_rule.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app {
namespace {

/// One submission holds samples of about this much time, so the device does not idle among them.
constexpr double round_us = 10e3;
constexpr double most_samples_per_round = 10;
constexpr int tolerated_empty_rounds = 3;

class Stopwatch {
 public:
  [[nodiscard]] double elapsed_us() const {
    return std::chrono::duration<double, std::micro>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

bool has_timer(const Accelerator& device) { return device.info().timestamp_bits != 0; }

/// What makes a round cold.
struct Rotation {
  std::shared_ptr<const Memory> eviction;  ///< It is overwritten before the round.
  std::vector<RecordCall> turns;           ///< A call for each copy of the weights.
};

/// A command list of some samples, which can be run again and again.
class Round {
 public:
  Round(const Accelerator& device, const TimedWork& workload, std::uint32_t samples,
        std::uint32_t calls, const Rotation* rotation)
      : workload_(workload), calls_(calls), commands_(device.commands()) {
    const bool is_timed = has_timer(device);
    if (!is_timed && (rotation != nullptr || workload.restore)) before_ = device.commands();
    Commands& untimed = before_ ? *before_ : *commands_;
    if (rotation != nullptr) untimed.fill(*rotation->eviction, eviction_word);
    const std::span turns =
        rotation != nullptr ? std::span(rotation->turns) : std::span(&workload.record, 1);
    std::size_t turn = 0;
    for (std::uint32_t sample = 0; sample < (is_timed ? samples : 1); ++sample) {
      if (workload.restore) workload.restore(untimed);
      const std::uint32_t start = is_timed ? commands_->timestamp() : 0;
      for (std::uint32_t call = 0; call < calls; ++call) turns[turn++ % turns.size()](*commands_);
      if (is_timed) marks_.emplace_back(start, commands_->timestamp());
    }
  }

  /// The time of one call in each sample; never empty.
  std::vector<double> run() {
    for (int attempt = 0; attempt < tolerated_empty_rounds; ++attempt) {
      if (before_) workload_.execute(*before_);
      const Stopwatch host;
      workload_.execute(*commands_);
      const double host_us = host.elapsed_us();
      if (marks_.empty()) return {host_us / calls_};
      std::vector<double> samples;
      for (const auto& [start, end] : marks_) {
        const double device_us = commands_->elapsed_us(start, end);
        if (is_plausible(device_us, host_us)) samples.push_back(device_us / calls_);
      }
      if (!samples.empty()) return samples;
    }
    throw Error("the device's timestamps give times of zero, or longer than the host's clock");
  }

 private:
  /// Not zero, which some memory systems store without touching their caches.
  static constexpr std::uint32_t eviction_word = 0x6b43a9b5;

  const TimedWork& workload_;
  std::uint32_t calls_;
  std::shared_ptr<Commands> commands_;
  std::shared_ptr<Commands> before_;  ///< What the host's clock must not see.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> marks_;
};

std::uint32_t samples_per_round(double sample_us) {
  return static_cast<std::uint32_t>(std::clamp(round_us / sample_us, 1.0, most_samples_per_round));
}

/// Runs the work for about `duration_us`, and at least once. Returns the time of one call.
double warm_up(const Accelerator& device, const TimedWork& workload, double duration_us) {
  const Stopwatch watch;
  double call_us = Round(device, workload, 1, 1, nullptr).run().front();
  // A single call's time includes the timer's, so it is taken again from a batch.
  const std::uint32_t calls = std::min(calls_per_sample(call_us), workload.most_calls);
  if (calls == 1 && watch.elapsed_us() >= duration_us) return call_us;
  Round round(device, workload, duration_us < round_us ? 1 : samples_per_round(call_us * calls),
              calls, nullptr);
  do {  // NOLINT(*-do-while)
    call_us = round.run().back();
  } while (watch.elapsed_us() < duration_us);
  return call_us;
}

/// Cuts the round down if there are too few copies for a cycle, so that none is used twice in it.
Rotation rotation_for(const Accelerator& device, const TimedWork& workload, std::uint32_t& samples,
                      std::uint32_t& calls) {
  constexpr std::uint32_t most_copies = 256;  // Each is an allocation, of which drivers have few.
  Rotation rotation{device.allocate(eviction_bytes), {workload.record}};
  const std::uint32_t cycle = copies_in_a_cycle(workload.copies ? workload.copies->bytes_read : 0);
  if (workload.copies) {
    const std::uint32_t wanted = std::min({cycle, samples * calls, most_copies});
    std::ranges::move(workload.copies->make(wanted - 1), std::back_inserter(rotation.turns));
  }
  if (const auto copies = static_cast<std::uint32_t>(rotation.turns.size()); copies < cycle) {
    calls = std::min(calls, copies);
    samples = std::min(samples, copies / calls);
  }
  return rotation;
}

}  // namespace

std::uint32_t copies_in_a_cycle(double bytes_read) {
  // A copy does not push itself out, so there is one more than the others.
  return 1 + static_cast<std::uint32_t>(
                 std::ceil(static_cast<double>(eviction_bytes) / std::max(bytes_read, 1.0)));
}

std::function<double()> fixed_burst(const Accelerator& device, TimedWork arithmetic) {
  const auto work = std::make_shared<TimedWork>(std::move(arithmetic));
  const double call_us = warm_up(device, *work, 0);
  const auto calls = static_cast<std::uint32_t>(std::clamp(round_us / call_us, 1.0, 200.0));
  const auto round = std::make_shared<Round>(device, *work, 1, calls, nullptr);
  return [work, round, calls] { return round->run().front() * calls; };
}

Timing measure(const Accelerator& device, const TimedWork& workload, Cache cache,
               std::optional<std::uint32_t> iterations) {
  // Who asks for few samples wants a quick answer.
  const double call_us =
      warm_up(device, workload, std::min(warm_up_us, 1e3 * iterations.value_or(~0U)));

  Timing timing{.method = has_timer(device) ? "gpu-timestamps" : "host-clock",
                .cache = std::string(name(cache)),
                .calls_per_sample = std::min(calls_per_sample(call_us), workload.most_calls)};
  std::uint32_t per_round =
      std::min(samples_per_round(call_us * timing.calls_per_sample), iterations.value_or(~0U));
  std::optional<Rotation> rotation;
  if (cache == Cache::cold) {
    rotation = rotation_for(device, workload, per_round, timing.calls_per_sample);
    timing.cold_method = "rotation";
  }
  Round round(device, workload, per_round, timing.calls_per_sample,
              rotation ? &*rotation : nullptr);
  std::vector<double>& samples = timing.samples_us;
  const Stopwatch watch;
  while (iterations ? samples.size() < *iterations : !enough_samples(samples, watch.elapsed_us())) {
    std::ranges::copy(round.run(), std::back_inserter(samples));
  }
  if (iterations) samples.resize(*iterations);
  timing.median_us = median(samples);
  timing.spread = spread(samples);
  return timing;
}

}  // namespace onegpu::app
