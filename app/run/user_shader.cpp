#include "run/user_shader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "accelerator/vulkan.hpp"
#include "onegpu/shader.hpp"

namespace onegpu::app {
namespace {

void require_workgroup_fits(const Device& device, const PlannedPass& pass) {
  const auto [x, y, z] = pass.workgroup;
  const std::uint32_t limit = device.capabilities().max_workgroup_invocations;
  if (std::max({x, y, z}) > limit || x * y * z > limit) {
    throw Unsupported(fmt::format(
        "the shader's workgroup has {} x {} x {} invocations, and this device allows {}", x, y, z,
        limit));
  }
  const std::uint64_t lanes = pass.options.subgroup_size;
  const std::uint32_t subgroups = device.capabilities().max_workgroup_subgroups;
  if (lanes != 0 && x * y * z > lanes * subgroups) {
    throw Unsupported(
        fmt::format("the shader's workgroup has {} invocations in subgroups of {}, and this "
                    "device's maxComputeWorkgroupSubgroups is {}",
                    x * y * z, lanes, subgroups));
  }
}

/// The passes of a check mostly differ only in push constants, and then share their pipelines.
class Pipelines {
 public:
  explicit Pipelines(const Device& device) : device_(device) {}

  const Shader& of(const PlannedPass& pass, const Buffers& buffers) {
    const std::vector<ShaderBinding> bindings = bindings_of(pass, buffers);
    std::vector<std::uint64_t> bound;
    for (const ShaderBinding& binding : bindings) {
      if (binding.uniform) {
        bound.insert(bound.end(), binding.uniform->begin(), binding.uniform->end());
      } else {
        bound.push_back(Shader::address_of(binding.storage));
      }
    }
    const ShaderOptions& how = pass.options;
    Key key{pass.code, how.entry_point, how.constants, how.subgroup_size, std::move(bound)};
    return shaders_.try_emplace(std::move(key), device_, pass.code, bindings, how).first->second;
  }

 private:
  using Key =
      std::tuple<std::vector<std::uint32_t>, std::string, std::map<std::uint32_t, std::uint32_t>,
                 std::uint32_t, std::vector<std::uint64_t>>;

  const Device& device_;
  std::map<Key, Shader> shaders_;
};

void record_passes(const ShaderPlan& plan, Pipelines& pipelines, CommandList& commands,
                   const Slices& tensors, const std::optional<MemorySlice>& scratch) {
  const Buffers buffers = [&](const std::string& name) -> BufferSlice {
    if (const auto part = plan.scratch.find(name); part != plan.scratch.end()) {
      return {vulkan(*scratch).buffer, scratch->byte_offset + part->second.offset};
    }
    // A tensor that the problem lacks still needs a valid descriptor.
    return vulkan(tensors.at(tensors.contains(name) ? name : plan.first_tensor));
  };
  for (const PlannedPass& pass : plan.passes) {
    for (const auto& [name, bytes] : pass.cleared) Shader::clear(commands, buffers(name), bytes);
    pipelines.of(pass, buffers).dispatch(commands, pass.groups, with_addresses(pass.push, buffers));
  }
}

}  // namespace

std::vector<std::uint32_t> with_addresses(const Words& block, const Buffers& buffers) {
  std::vector<std::uint32_t> words = block.words;
  for (const auto& [low, buffer] : block.addresses) {
    const std::uint64_t added = std::uint64_t{words[low + 1]} << 32 | words[low];
    const std::uint64_t address = Shader::address_of(buffers(buffer)) + added;
    words[low] = static_cast<std::uint32_t>(address);
    words[low + 1] = static_cast<std::uint32_t>(address >> 32);
  }
  return words;
}

std::vector<ShaderBinding> bindings_of(const PlannedPass& pass, const Buffers& buffers) {
  std::vector<ShaderBinding> bindings;
  for (const PlannedBinding& planned : pass.bindings) {
    ShaderBinding binding{.set = planned.slot.first, .number = planned.slot.second};
    if (planned.uniform) {
      binding.uniform = with_addresses(*planned.uniform, buffers);
    } else {
      binding.storage = buffers(planned.buffer);
    }
    bindings.push_back(std::move(binding));
  }
  return bindings;
}

Program shader_program(const Device& device, const UserShader& shader) {
  return [&device, &shader,
          pipelines = std::make_shared<Pipelines>(device)](const Operation& operation) {
    const auto plan = std::make_shared<const ShaderPlan>(shader.plan(operation));
    for (const PlannedPass& pass : plan->passes) require_workgroup_fits(device, pass);
    return Call{.variant = "shader",
                .scratch = plan->scratch_bytes / sizeof(float),
                .record =
                    [plan, pipelines](Commands& commands, const Slices& tensors,
                                      const std::optional<MemorySlice>& scratch) {
                      record_passes(*plan, *pipelines, vulkan(commands), tensors, scratch);
                    },
                .note = fmt::format("{}", fmt::join(plan->notes, "\n"))};
  };
}

Resources resources_of(const Device& device, const ShaderPlan& plan) {
  const Buffers any_buffer = [buffer = device.allocate(256)](const std::string& /*name*/) {
    return BufferSlice{buffer, 0};
  };
  Resources most;
  for (const PlannedPass& pass : plan.passes) {
    require_workgroup_fits(device, pass);
    const Shader shader(device, pass.code, bindings_of(pass, any_buffer), pass.options);
    const Resources used = resources_from(shader.statistics());
    most.registers = std::max(most.registers, used.registers);
    most.spilled_bytes = std::max(most.spilled_bytes, used.spilled_bytes);
  }
  return most;
}

}  // namespace onegpu::app
