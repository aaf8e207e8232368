#include "measure/measure.hpp"

#include <algorithm>
#include <chrono>
#include <memory>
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

/// A command list of some samples, which can be run again and again.
class Round {
 public:
  Round(const Accelerator& device, const TimedWork& workload, std::uint32_t samples,
        std::uint32_t calls, const Memory* eviction)
      : workload_(workload), calls_(calls), commands_(device.commands()) {
    if (!has_timer(device)) {
      if (eviction != nullptr || workload.restore) {
        before_ = device.commands();
        set_scene(*before_, eviction);
      }
      record_calls();
      return;
    }
    for (std::uint32_t sample = 0; sample < samples; ++sample) {
      set_scene(*commands_, eviction);
      const std::uint32_t start = commands_->timestamp();
      record_calls();
      marks_.emplace_back(start, commands_->timestamp());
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

  void set_scene(Commands& commands, const Memory* eviction) const {
    if (workload_.restore) workload_.restore(commands);
    if (eviction != nullptr) commands.fill(*eviction, eviction_word);
  }

  void record_calls() {
    for (std::uint32_t call = 0; call < calls_; ++call) workload_.record(*commands_);
  }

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

}  // namespace

std::function<double()> fixed_burst(const Accelerator& device, TimedWork arithmetic) {
  const auto work = std::make_shared<TimedWork>(std::move(arithmetic));
  const double call_us = warm_up(device, *work, 0);
  const auto calls = static_cast<std::uint32_t>(std::clamp(round_us / call_us, 1.0, 200.0));
  const auto round = std::make_shared<Round>(device, *work, 1, calls, nullptr);
  return [work, round, calls] { return round->run().front() * calls; };
}

Timing measure(const Accelerator& device, const TimedWork& workload, Cache cache,
               std::optional<std::uint32_t> iterations) {
  std::shared_ptr<const Memory> eviction;
  if (cache == Cache::cold) eviction = device.allocate(eviction_bytes);
  // Who asks for few samples wants a quick answer.
  const double call_us =
      warm_up(device, workload, std::min(warm_up_us, 1e3 * iterations.value_or(~0U)));

  Timing timing{
      .method = has_timer(device) ? "gpu-timestamps" : "host-clock",
      .cache = std::string(name(cache)),
      .calls_per_sample = eviction ? 1 : std::min(calls_per_sample(call_us), workload.most_calls)};
  const std::uint32_t per_round = samples_per_round(call_us * timing.calls_per_sample);
  Round round(device, workload, std::min(per_round, iterations.value_or(~0U)),
              timing.calls_per_sample, eviction.get());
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
