// What the CPU reference, planning, recording and the kernels cost. It checks no result.
#include <benchmark/benchmark.h>

#include <iostream>
#include <string>
#include <vector>

#include "accelerator/vulkan.hpp"
#include "model/describe.hpp"
#include "onegpu/detail/parallel.hpp"
#include "run/device_subject.hpp"
#include "verify/blocks.hpp"
#include "verify/check.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app {
namespace {

std::vector<Case> cases() {
  const auto gemm = [](std::uint64_t m, std::uint64_t side, DType type) {
    return GemmProblem{.m = m, .n = side, .k = side, .dtype = type, .trans_b = true};
  };
  ConvProblem conv{.batch = 4,
                   .in_channels = 64,
                   .height = 56,
                   .width = 56,
                   .out_channels = 64,
                   .kernel_h = 3,
                   .kernel_w = 3,
                   .auto_pad = AutoPad::same_upper};
  ConvProblem depthwise = conv;
  depthwise.groups = conv.in_channels;
  return {{gemm(64, 64, DType::f32)},
          {gemm(1024, 1024, DType::f32)},
          {gemm(1024, 1024, DType::f32), Mode::deterministic},
          {gemm(1024, 1024, DType::f16)},
          {gemm(1, 4096, DType::f16)},
          {conv},
          {conv, Mode::deterministic},
          {depthwise}};
}

void count_flops(benchmark::State& state, const Operation& operation) {
  state.counters["FLOP/s"] = {operation.flops(), benchmark::Counter::kIsIterationInvariantRate};
}

void run_to_end(Commands& commands) {
  commands.submit();
  vulkan(commands).wait();
}

/// A case that has run once, so that its pipelines are built and its data is on the device.
struct Loaded {
  Loaded(const Device& device, const Case& the_case)
      : operation(operation_of(the_case.problem)),
        inputs(make_inputs(*operation, the_case, Pass::values)),
        accelerator(device),
        subject(accelerator, *operation, library_program(device, *operation, {the_case.mode}),
                run_to_end) {
    subject.run(*operation, inputs);
  }

  std::unique_ptr<Operation> operation;
  Arrays inputs;
  VulkanAccelerator accelerator;
  DeviceSubject subject;
};

/// The whole output on every core: bit for bit, or in double precision with its bounds.
void time_reference(benchmark::State& state, const Case& the_case) {
  const auto operation = operation_of(the_case.problem);
  const Arrays inputs = make_inputs(*operation, the_case, Pass::values);
  const std::vector<Block> blocks = all_blocks(operation->extent());
  const Tolerance tolerance = tolerance_of(Pass::values, *operation, the_case.mode);
  while (state.KeepRunning()) {
    std::vector<std::unique_ptr<Reference>> references(worker_count());
    std::vector<Expected> expected(worker_count());
    parallel_for(blocks.size(), [&](std::uint64_t index, unsigned worker) {
      if (!references[worker]) references[worker] = operation->reference(inputs);
      references[worker]->evaluate(blocks[index], tolerance, expected[worker]);
    });
  }
  count_flops(state, *operation);
}

void time_planning(benchmark::State& state, const Device& device, const Case& the_case) {
  const auto operation = operation_of(the_case.problem);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(operation->plan(device.capabilities(), {the_case.mode}));
  }
}

/// Of a plan that is made already. The list's own cost is shared among its calls.
void time_recording(benchmark::State& state, const Device& device, const Case& the_case) {
  constexpr int calls_per_list = 100;
  const Loaded loaded(device, the_case);
  while (state.KeepRunningBatch(calls_per_list)) {
    const auto commands = loaded.accelerator.commands();
    for (int call = 0; call < calls_per_list; ++call) loaded.subject.record(*commands);
  }
}

/// By the device's timestamps, around enough calls to keep a GPU's clock up.
void time_kernel(benchmark::State& state, const Device& device, const Case& the_case) {
  const int calls = device.info().type == DeviceType::cpu ? 1 : 200;
  const Loaded loaded(device, the_case);
  const auto commands = loaded.accelerator.commands();
  const std::uint32_t start = commands->timestamp();
  for (int call = 0; call < calls; ++call) loaded.subject.record(*commands);
  const std::uint32_t end = commands->timestamp();
  while (state.KeepRunningBatch(calls)) {
    run_to_end(*commands);
    state.SetIterationTime(commands->elapsed_us(start, end) * 1e-6);
  }
  count_flops(state, *loaded.operation);
  state.SetLabel(loaded.operation->plan(device.capabilities(), {the_case.mode}).variant);
}

void register_on(const Device& device) {
  constexpr double warm_up_seconds = 0.6;
  benchmark::AddCustomContext("device", device.info().name + ", " + device.info().driver);
  for (const Case& the_case : cases()) {
    const auto add = [&](const std::string& kind, auto function) {
      return benchmark::RegisterBenchmark((kind + "/" + case_id(the_case)).c_str(), function,
                                          device, the_case);
    };
    add("plan", time_planning);
    add("record", time_recording);
    if (device.info().timestamp_bits == 0) continue;
    add("kernel", time_kernel)->UseManualTime()->MinWarmUpTime(warm_up_seconds);
  }
}

}  // namespace
}  // namespace onegpu::app

int main(int argc, char** argv) {
  using namespace onegpu::app;
  benchmark::SetDefaultTimeUnit(benchmark::kMicrosecond);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (const Case& the_case : cases()) {
    benchmark::RegisterBenchmark(("reference/" + case_id(the_case)).c_str(), time_reference,
                                 the_case)
        ->UseRealTime();
  }
  try {
    register_on(onegpu::Device());
  } catch (const onegpu::NoDevice& error) {
    std::cerr << "Only the CPU reference is measured: " << error.what() << '\n';
  }
  const std::size_t ran = benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
  benchmark::Shutdown();
  return ran > 0 ? 0 : 2;
}
