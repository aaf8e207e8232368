#include "run/sanitized_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "accelerator/vulkan.hpp"
#include "model/text.hpp"
#include "run/device_tensor.hpp"
#include "run/user_shader.hpp"
#include "shader/compiler.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app {
namespace {

/// With the padding of its last row, which anyone who pads rows allocates.
std::uint64_t allocated_bytes(const Tensor& tensor) {
  const Layout& layout = tensor.layout;
  const std::uint64_t padding = layout.rows > 1 ? layout.row_stride - layout.columns : 0;
  constexpr std::uint64_t most_padding = 4096;  // More would not be inside the guard zone.
  return layout.end() * size_of(tensor.element) +
         std::min(padding * size_of(tensor.element), most_padding);
}

/// Each scratch buffer is a tensor here, so that it has a guard zone between it and the next.
std::vector<Tensor> tensors_and_scratch(const Operation& operation, const ShaderPlan& plan) {
  std::vector<Tensor> tensors = tensors_of(operation);
  for (const auto& [name, scratch] : plan.scratch) {
    const std::uint64_t words = scratch.bytes / sizeof(float);
    tensors.push_back({name, DType::f32, {words}, Layout::dense(words, 0)});
  }
  return tensors;
}

sanitizer::Launch sanitized_launch(const PlannedPass& pass, const Buffers& buffers) {
  Compilation how = pass.compilation;
  how.with_lines = true;
  return {.source = pass.source,
          .code = compile(how),
          .options = pass.options,
          .bindings = bindings_of(pass, buffers),
          .push = with_addresses(pass.push, buffers),
          .groups = pass.groups,
          .invocations = pass.workgroup[0] * pass.workgroup[1] * pass.workgroup[2]};
}

}  // namespace

sanitizer::Report run_sanitized(const Device& device, const Operation& operation,
                                const Case& the_case, const ShaderPlan& plan,
                                const std::function<void(Commands&)>& execute) {
  const VulkanAccelerator accelerator(device);
  const auto submit = [&](const std::function<void(Commands&)>& record) {
    const auto commands = accelerator.commands();
    record(*commands);
    execute(*commands);
  };
  const Arrays inputs = make_inputs(operation, the_case, Pass::values);
  std::vector<sanitizer::WatchedBuffer> watched;
  std::map<std::string, BufferSlice> slices;
  for (const Tensor& tensor : tensors_and_scratch(operation, plan)) {
    const DeviceTensor held(accelerator, tensor);
    submit([&](Commands& commands) { held.poison_all(commands); });
    if (inputs.contains(tensor.name)) held.write(inputs.at(tensor.name));
    slices[tensor.name] = vulkan(held.slice());
    watched.push_back(
        {tensor.name, slices[tensor.name], allocated_bytes(tensor), size_of(tensor.element),
         tensor.name == operation.output().name || plan.scratch.contains(tensor.name)});
  }
  const Buffers buffers = [&](const std::string& name) {
    return slices.at(slices.contains(name) ? name : plan.first_tensor);
  };

  sanitizer::Sanitizer sanitizer(device, std::move(watched),
                                 [&](CommandList list) { execute(*as_commands(std::move(list))); });
  for (const PlannedPass& pass : plan.passes) {
    for (const auto& cleared : pass.cleared) {
      submit([&](Commands& commands) {
        Shader::clear(vulkan(commands), buffers(cleared.first), cleared.second);
      });
    }
    sanitizer::Launch launch = sanitized_launch(pass, buffers);
    launch.flops = operation.flops();
    launch.is_last = &pass == &plan.passes.back();
    sanitizer.run(launch);
  }
  return sanitizer.report();
}

void add_coverage(const sanitizer::Report& report, Examination& examination) {
  Verification& verification = examination.verification;
  verification.sanitized =
      fmt::format("indices in {} and races in {} of {}{}", report.checked, report.traced,
                  count_of(report.workgroups, "workgroup"),
                  report.trace_has_gap ? ", at the start and the end of the run" : "");
  verification.not_followed.assign(report.not_followed.begin(), report.not_followed.end());
  if (!report.not_followed.empty()) {
    constexpr std::size_t most_shown = 3;
    const std::span all(verification.not_followed);
    examination.lines.push_back(fmt::format(
        "the sanitizer could not follow {}{}",
        fmt::join(all.first(std::min(all.size(), most_shown)), "; nor "),
        all.size() > most_shown ? fmt::format("; nor {} more", all.size() - most_shown) : ""));
  }
  if (report.may_crash) {
    examination.lines.emplace_back(
        "its output was not checked, since that could crash the driver; --no-sanitize tries");
  }
}

}  // namespace onegpu::app
