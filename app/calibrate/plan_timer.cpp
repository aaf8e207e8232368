#include "calibrate/plan_timer.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <random>
#include <string>

#include "ops/operation.hpp"
#include "run/compile_ahead.hpp"

namespace onegpu::app {
namespace {

constexpr std::uint32_t few_samples = 5;
/// Such calls bring a GPU to its power limit, which slows some kernels more than others. So they
/// are timed for as long as in a run.
constexpr double heavy_call_us = 2e3;

/// Ordinary numbers of either sign in f16, bf16 and f32 alike. On zeros a GPU would draw less
/// power, and keep a higher clock.
std::vector<std::uint16_t> noise() {
  constexpr std::uint16_t sign_and_fraction = 0x83ff;
  constexpr std::uint16_t exponent = 0x3800;
  std::vector<std::uint16_t> halves(4 << 20);
  std::minstd_rand random;
  for (std::uint16_t& half : halves) half = (random() & sign_and_fraction) | exponent;
  return halves;
}

/// It keeps one buffer for each name of an operand, which serves every problem.
class Bench {
 public:
  Bench(Runner& runner, std::function<void(const Plan&)> on_plan)
      : runner_(runner), on_plan_(std::move(on_plan)) {}

  std::vector<double> time(const Operation& operation, std::span<const Plan> plans) try {
    std::vector<std::vector<BufferSlice>> operands;
    for (const Plan& plan : plans) operands.push_back(operands_of(plan));
    write_indices(operation);
    std::vector<double> times(plans.size());
    runner_.at_full_speed([&] {
      Timing timing;
      for (std::size_t i = 0; i < plans.size(); ++i) {
        timing = time(plans[i], operands[i]);
        times[i] = timing.median_us;
      }
      return timing;
    });
    return times;
  } catch (const OutOfMemory&) {
    buffers_.clear();
    return {};
  } catch (const Unsupported&) {
    return {};
  }

 private:
  Timing time(const Plan& plan, std::span<const BufferSlice> operands) {
    on_plan_(plan);
    if (!plan.preparation.empty()) {
      CommandList commands = runner_.device().commands();
      commands.prepare(plan, operands);
      runner_.execute(std::move(commands));
    }
    const auto record = [&](CommandList& commands) { commands.record(plan, operands); };
    const Timing brief = runner_.time(record, few_samples);
    const bool may_throttle =
        runner_.device().info().type == DeviceType::discrete && brief.median_us > heavy_call_us;
    return may_throttle ? runner_.time(record, std::nullopt) : brief;
  }

  std::vector<BufferSlice> operands_of(const Plan& plan) {
    std::vector<BufferSlice> slices;
    for (const Operand& operand : plan.operands) {
      Buffer& buffer = buffers_[operand.name];
      if (operand.end > buffer.size()) buffer = filled(operand.end);
      slices.emplace_back(buffer);
    }
    return slices;
  }

  /// Noise would name no expert, and leave nothing to time.
  void write_indices(const Operation& operation) {
    for (const Tensor& tensor : operation.inputs()) {
      if (tensor.element != DType::s32) continue;
      if (const auto indices = operation.own_data(tensor, Pass::values, 0)) {
        buffers_.at(tensor.name).write(indices->bytes());
      }
    }
  }

  Buffer filled(std::uint64_t bytes) {
    const std::span pattern = std::as_bytes(std::span(noise_));
    Buffer buffer = runner_.device().allocate(bytes);
    for (std::uint64_t done = 0; done < bytes; done += pattern.size()) {
      buffer.write(pattern.first(std::min<std::uint64_t>(pattern.size(), bytes - done)), done);
    }
    return buffer;
  }

  Runner& runner_;
  std::function<void(const Plan&)> on_plan_;
  std::vector<std::uint16_t> noise_ = noise();
  std::map<std::string, Buffer> buffers_;
};

}  // namespace

PlanTimer timer_on(Runner& runner, std::function<void(const Plan&)> on_plan) {
  return {
      .compile =
          [&](std::span<const Plan> plans, const std::function<bool()>& go_on) {
            return compile_ahead(runner.device(), plans, go_on);
          },
      .time = [bench = std::make_shared<Bench>(runner, std::move(on_plan))](
                  const TimedProblem& problem,
                  std::span<const Plan> plans) { return bench->time(*problem.operation, plans); }};
}

}  // namespace onegpu::app
