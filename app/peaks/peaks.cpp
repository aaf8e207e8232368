#include "peaks/peaks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "peaks/probes.hpp"

namespace onegpu::app {
namespace {

/// Long enough to hide the start and the end of a dispatch.
constexpr double long_call_us = 2000;
constexpr std::uint32_t most_steps = 512;
constexpr std::uint32_t most_workgroups = 1U << 16;
constexpr double products_per_split = 3;

std::uint32_t word_of_ones(DType type) {
  return type == DType::f32 ? std::bit_cast<std::uint32_t>(1.0F) : narrow(type, 1) * 0x10001U;
}

/// A probe with its buffers.
class Load {
 public:
  Load(Runner& runner, Probe probe)
      : runner_(runner),
        probe_(std::move(probe)),
        source_(runner.device().allocate(probe_.plan.operands[0].end)),
        target_(runner.device().allocate(probe_.plan.operands[1].end)) {
    CommandList commands = runner.device().commands();
    commands.fill(source_, word_of_ones(probe_.source_type));
    commands.fill(target_, 0);
    runner.execute(std::move(commands));
  }

  /// With the probe's shader, or with the driver's own copy in its place.
  enum class By { shader, driver };

  Timing time(By by, std::optional<std::uint32_t> samples = {}) {
    const auto record = [&](CommandList& commands) {
      if (by == By::driver) return commands.copy(source_, target_);
      commands.record(probe_.plan, std::array<BufferSlice, 2>{source_, target_});
    };
    return runner_.time(record, samples);
  }

  /// In 10^9 a second.
  double rate(By by = By::shader) {
    const double us = runner_.at_full_speed([&] { return time(by); }).median_us;
    check_target();
    return probe_.work / (us * 1e3);
  }

 private:
  /// Both of its ends. Some matrix units are inexact even on small integers.
  void check_target() const {
    std::vector<float> values(std::min<std::uint64_t>(target_.size() / sizeof(float), 1U << 16));
    const auto bytes = std::as_writable_bytes(std::span(values));
    for (const std::uint64_t offset : {std::uint64_t{0}, target_.size() - bytes.size()}) {
      target_.read(bytes, offset);
      for (const float value : values) {
        if (std::abs(value / probe_.expected - 1) <= 1e-3) continue;
        throw Error(fmt::format("no peak was measured: the shader {} gave {} in place of {}",
                                probe_.plan.dispatches[0].kernel.shader, value, probe_.expected));
      }
    }
  }

  Runner& runner_;
  Probe probe_;
  Buffer source_, target_;
};

/// Grows the probe from a size that the slowest device ends quickly.
double arithmetic_rate(Runner& runner, const std::function<Probe(ProbeSize)>& make_probe) {
  const std::uint32_t units = runner.device().capabilities().compute_units;
  ProbeSize size{.workgroups = units != 0 ? 8 * units : 64, .steps = 4};
  const auto grow = [&] {
    for (;; (size.steps < most_steps ? size.steps : size.workgroups) *= 2) {
      Timing timing = Load(runner, make_probe(size)).time(Load::By::shader, 1);
      if (timing.median_us >= long_call_us || size.workgroups >= most_workgroups) return timing;
    }
  };
  runner.at_full_speed(grow);
  return Load(runner, make_probe(size)).rate();
}

/// On buffers far larger than any cache.
double copy_rate(Runner& runner) {
  const DeviceInfo& device = runner.device().info();
  const std::uint64_t mebibytes = device.type == DeviceType::discrete ? 1024 : 256;
  Load load(runner, copy_probe(std::min(mebibytes << 20, device.memory_bytes / 8)));
  const double by_shader = load.rate();
  return std::max(by_shader, load.rate(Load::By::driver));
}

}  // namespace

Peaks measure_peaks(Runner& runner) {
  const Capabilities& device = runner.device().capabilities();
  Peaks peaks;
  for (const bool fused : {true, false}) {
    peaks[fused ? fused_peak : unfused_peak] =
        arithmetic_rate(runner, [&](ProbeSize size) { return plain_probe(fused, size); });
  }
  for (const MatrixShape& shape : device.matrix_shapes) {
    if (device.subgroup_size == 0 || !is_floating(shape.input)) continue;
    const double rate =
        arithmetic_rate(runner, [&](ProbeSize size) { return matrix_probe(shape, device, size); });
    double& best = peaks[matrix_peak(shape.input)];
    best = std::max(best, rate);
    if (shape.input == DType::f16) peaks[matrix_peak(DType::f32)] = best / products_per_split;
  }
  peaks[copy_peak] = copy_rate(runner);
  return peaks;
}

}  // namespace onegpu::app
