#include "run/user_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "model/text.hpp"
#include "native/arguments.hpp"
#include "native/global_state.hpp"
#include "native/widened_memory.hpp"

namespace onegpu::app {
namespace {

class WideningAccelerator final : public Accelerator {
 public:
  WideningAccelerator(const Driver& driver, std::map<std::string, WiderType> widened)
      : driver_(driver), widened_(std::move(widened)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return driver_.info(); }
  [[nodiscard]] std::shared_ptr<Commands> commands() const override { return driver_.commands(); }
  [[nodiscard]] std::shared_ptr<const Memory> allocate(std::uint64_t bytes) const override {
    return driver_.allocate(bytes);
  }
  [[nodiscard]] std::shared_ptr<const Memory> allocate_for(const Tensor& tensor,
                                                           std::uint64_t bytes) const override {
    if (!widened_.contains(tensor.name)) return allocate(bytes);
    return std::make_shared<WidenedMemory>(driver_, tensor.element, widened_.at(tensor.name),
                                           bytes);
  }

 private:
  const Driver& driver_;
  std::map<std::string, WiderType> widened_;
};

Range range_of(const MemorySlice& slice) { return stored_range(*slice.memory, slice.byte_offset); }

Steps& steps_of(Commands& commands) { return dynamic_cast<Steps&>(commands); }

struct Loaded {
  std::shared_ptr<const Module> module;
  GlobalState state;
};

/// A plan whose sources are compiled.
struct LoadedPlan {
  const Driver& driver;
  ShaderPlan plan;
  std::vector<const Loaded*> sources;
  std::map<std::string, Tensor> tensors;

  [[nodiscard]] const std::shared_ptr<const Module>& module_of(const PlannedLaunch& launch) const {
    return sources.at(launch.source)->module;
  }

  [[nodiscard]] Range buffer(const std::string& name, const Slices& slices,
                             const std::optional<MemorySlice>& scratch) const {
    const auto part = plan.scratch.find(name);
    if (part == plan.scratch.end())
      return slices.contains(name) ? range_of(slices.at(name)) : Range();
    const auto [offset, bytes] = part->second;
    Range range = stored_range(*scratch->memory, scratch->byte_offset + offset);
    // OpenCL's sub-buffers must not overlap. The last one has the guard zone.
    if (offset + bytes < plan.scratch_bytes) range.bytes = bytes;
    return range;
  }

  /// Those of a tensor's own, in the type that it is stored in.
  [[nodiscard]] static std::uint64_t stored_bytes(const MemorySlice& slice, std::uint64_t bytes) {
    return bytes * (stored_range(*slice.memory).bytes / slice.memory->size());
  }

  void record(Steps& steps, const Slices& slices, const std::optional<MemorySlice>& scratch) const {
    const Ranges buffers = [&](const std::string& name) { return buffer(name, slices, scratch); };
    for (const PlannedLaunch& planned : plan.native.launches) {
      for (const auto& [name, bytes] : planned.cleared) {
        Range cleared = buffers(name);
        cleared.bytes = plan.scratch.contains(name) ? bytes : stored_bytes(slices.at(name), bytes);
        steps.add(Fill32{cleared, 0});
      }
      Launch launch = launch_of(planned, module_of(planned), driver, buffers);
      if (std::ranges::count(launch.groups, 0) == 0) steps.add(std::move(launch));
    }
  }

  void fill_variables(Steps& steps, const Slices& slices) const {
    for (const PlannedLaunch& planned : plan.native.launches) {
      for (const auto& [variable, name] : planned.variables) {
        const Range to = module_of(planned)->variable(variable);
        if (!to.memory || !slices.contains(name)) continue;
        const Tensor& tensor = tensors.at(name);
        Range from = range_of(slices.at(name));
        from.bytes = stored_bytes(slices.at(name), tensor.layout.end() * size_of(tensor.element));
        if (from.bytes > to.bytes) {
          throw Unsupported(fmt::format("{}: {} has {} bytes, and this problem's {} has {}",
                                        planned.place, variable, to.bytes, name, from.bytes));
        }
        steps.add(Copy{from, to});
      }
    }
  }

  [[nodiscard]] std::function<void(Commands&)> restoration() const {
    std::vector<Copy> copies;
    for (const Loaded* source : sources) {
      std::ranges::move(source->state.undoing(driver), std::back_inserter(copies));
    }
    if (copies.empty()) return {};
    return [copies](Commands& commands) {
      for (const Copy& copy : copies) steps_of(commands).add(copy);
    };
  }

  [[nodiscard]] Resources resources() const {
    Resources most;
    for (const PlannedLaunch& planned : plan.native.launches) {
      const Resources& used = module_of(planned)->kernels().at(planned.kernel).resources;
      most.registers = std::max(most.registers, used.registers);
      most.spilled_bytes = std::max(most.spilled_bytes, used.spilled_bytes);
    }
    return most;
  }
};

/// The passes of a check mostly differ only in arguments, and then share their modules.
using Modules = std::map<NativeSource, Loaded>;

const Loaded& load(const Driver& driver, const NativeSource& source, Modules& modules) {
  if (!modules.contains(source)) {
    const std::shared_ptr<const Module> module = driver.compile(source);
    modules.emplace(source, Loaded{module, GlobalState(*module)});
  }
  return modules.at(source);
}

}  // namespace

std::unique_ptr<Accelerator> accelerator_for(const Driver& driver, const LaunchPlan& plan) {
  return std::make_unique<WideningAccelerator>(driver, plan.widened);
}

Program kernel_program(const Driver& driver, const UserShader& shader) {
  return [&driver, &shader, modules = std::make_shared<Modules>()](const Operation& operation) {
    const auto loaded = std::make_shared<LoadedPlan>(LoadedPlan{driver, shader.plan(operation)});
    for (const NativeSource& source : loaded->plan.native.sources) {
      loaded->sources.push_back(&load(driver, source, *modules));
    }
    for (const Tensor& tensor : tensors_of(operation)) loaded->tensors[tensor.name] = tensor;
    return Call{.variant = lower_case(name(shader.api())),
                .scratch = loaded->plan.scratch_bytes / sizeof(float),
                .record =
                    [loaded](Commands& commands, const Slices& slices,
                             const std::optional<MemorySlice>& scratch) {
                      loaded->record(steps_of(commands), slices, scratch);
                    },
                .record_preparation =
                    [loaded](Commands& commands, const Slices& slices) {
                      loaded->fill_variables(steps_of(commands), slices);
                    },
                .resources = loaded->resources(),
                .restoration = [loaded] { return loaded->restoration(); }};
  };
}

std::function<void(Commands&)> plain_arithmetic(const Driver& driver, Api api) {
  const std::string text = fmt::format(
      R"(
    {} float* never, float x) {{
      for (int i = 0; i < 4096; ++i) x = x * x - 1;
      if (x > 2) *never = x;
    }})",
      api == Api::cuda ? "__global__ void arithmetic(" : "__kernel void arithmetic(__global");
  const Launch launch{
      .module = driver.compile({.files = {{"arithmetic", text}}, .kernels = {"arithmetic"}}),
      .arguments = {Range(), std::vector<std::byte>(sizeof(float))},
      .threads = Sizes{128, 1, 1},
      .groups = {4096, 1, 1}};
  return [launch](Commands& commands) { steps_of(commands).add(launch); };
}

}  // namespace onegpu::app
