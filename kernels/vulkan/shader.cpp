#include "onegpu/shader.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "core/rules.hpp"
#include "vulkan/descriptors.hpp"
#include "vulkan/recording.hpp"

namespace onegpu {
namespace {

/// A uniform block is padded with zeros to this, in case the shader declares more than it is given.
constexpr std::size_t least_uniform_words = 1024;

void require_subgroup_size(const vk::Adapter& adapter, std::uint32_t size) {
  const std::uint32_t narrowest = adapter.narrowest_subgroup;
  const std::uint32_t widest = adapter.widest_subgroup;
  const bool exists = std::has_single_bit(size) && size >= narrowest && size <= widest;
  if (exists && (adapter.pins_subgroups || narrowest == widest)) return;
  throw Unsupported("the shader needs subgroups of " + std::to_string(size) +
                    ", and this device has " + std::to_string(narrowest) + " to " +
                    std::to_string(widest) + (exists ? ", but cannot be held to one" : ""));
}

}  // namespace

struct Shader::State {
  explicit State(const std::shared_ptr<vk::Context>& owner) : context(owner), gpu(context->gpu()) {}

  VkDescriptorBufferInfo storage_range(const ShaderBinding& binding) {
    const auto& [buffer, offset] = binding.storage;
    const std::string name = "binding " + std::to_string(binding.number);
    if (!buffer.memory_ || buffer.memory_->context != context) {
      throw InvalidArgument("buffers", name + " has no buffer of this device");
    }
    if (offset % 256 != 0 || offset >= buffer.size()) {
      refuse({"byte_offset", offset}, "must be a multiple of 256 within the buffer");
    }
    const std::uint64_t bytes = binding.bytes.value_or(buffer.size() - offset);
    if (bytes == 0 || bytes > buffer.size() - offset) {
      refuse({"bytes", bytes}, "must be at least 1, and end within the buffer");
    }
    const std::uint32_t limit = gpu.adapter().limits.maxStorageBufferRange;
    if (bytes > limit) {
      throw Unsupported(name + " needs " + std::to_string(bytes) +
                        " bytes, and this device's maxStorageBufferRange is " +
                        std::to_string(limit));
    }
    buffers.push_back(buffer);
    return {buffer.memory_->allocation->buffer(), offset, bytes};
  }

  VkDescriptorBufferInfo uniform_range(std::vector<std::uint32_t> words) {
    words.resize(std::max(words.size(), least_uniform_words));
    const auto bytes = std::as_bytes(std::span(words));
    if (bytes.size() > gpu.adapter().limits.maxUniformBufferRange) {
      throw Unsupported("a uniform block is larger than this device's maxUniformBufferRange");
    }
    Buffer& block = buffers.emplace_back();
    block.memory_ = std::make_shared<vk::Memory>(vk::Memory{
        context, std::make_shared<vk::Allocation>(gpu, bytes.size(), vk::Residence::device,
                                                  VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT)});
    block.write(bytes);
    return {block.memory_->allocation->buffer(), 0, bytes.size()};
  }

  void bind(std::span<const ShaderBinding> bindings) {
    std::vector<vk::Descriptor> all;
    for (const ShaderBinding& binding : bindings) {
      all.push_back(
          {binding.set, binding.number,
           binding.uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
           binding.uniform ? uniform_range(*binding.uniform) : storage_range(binding)});
    }
    descriptors.emplace(gpu, all);
  }

  void compile(std::span<const std::uint32_t> spirv, const ShaderOptions& options) {
    if (options.subgroup_size != 0) require_subgroup_size(gpu.adapter(), options.subgroup_size);
    pipeline = vk::build_pipeline(gpu, {spirv, options, descriptors->layout()},
                                  "building the shader's pipeline");
  }

  std::shared_ptr<vk::Context> context;
  const vk::Gpu& gpu;
  std::vector<Buffer> buffers;
  std::optional<vk::Descriptors> descriptors;
  vk::Pipeline pipeline;
};

Shader::Shader(const Device& device, std::span<const std::uint32_t> spirv,
               std::span<const ShaderBinding> bindings, const ShaderOptions& options) {
  auto state = std::make_shared<State>(device.context_);
  state->bind(bindings);
  state->compile(spirv, options);
  state_ = std::move(state);
}

std::vector<KernelStatistic> Shader::statistics() const {
  return vk::statistics_of(state_->gpu, vk::handle_of(*state_->pipeline));
}

std::uint64_t Shader::address_of(const BufferSlice& slice) {
  if (!slice.buffer.memory_) throw InvalidArgument("slice", "the slice has no buffer");
  return slice.buffer.memory_->allocation->address() + slice.byte_offset;
}

void Shader::clear(CommandList& commands, const BufferSlice& slice, std::uint64_t bytes) {
  const auto target = commands.allocation(slice.buffer, "slice");
  const std::uint64_t offset = slice.byte_offset;
  if ((offset | bytes) % 4 != 0 || bytes == 0 || offset > target->size() ||
      bytes > target->size() - offset) {
    refuse({"bytes", bytes}, "must be whole words within the buffer");
  }
  commands.recording_->fill(target, 0, offset, bytes);
}

void Shader::dispatch(CommandList& commands, const std::array<std::uint64_t, 3>& workgroups,
                      std::span<const std::uint32_t> push_constants) const {
  const State& state = *state_;
  if (&commands.recording_->context() != state.context.get()) {
    throw InvalidArgument("commands", "the command list belongs to another device");
  }
  std::array<std::uint32_t, vk::push_words> push{};
  if (push_constants.size() > push.size()) {
    refuse({"push_constants", push_constants.size()}, "must be at most 32 words");
  }
  std::ranges::copy(push_constants, push.begin());
  std::array<std::uint32_t, 3> grid{};
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    const std::uint32_t limit = state.gpu.adapter().limits.maxComputeWorkGroupCount[axis];
    if (workgroups[axis] > limit) {
      throw Unsupported("the shader needs " + std::to_string(workgroups[axis]) +
                        " workgroups along " + "xyz"[axis] +
                        ", and this device's maxComputeWorkGroupCount is " + std::to_string(limit));
    }
    grid[axis] = static_cast<std::uint32_t>(workgroups[axis]);
  }
  VkCommandBuffer buffer = commands.recording_->after_barrier(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
  commands.recording_->hold(state_);
  const vk::DeviceFunctions& api = state.gpu.api();
  api.vkCmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, vk::handle_of(*state.pipeline));
  state.descriptors->bind(buffer);
  api.vkCmdPushConstants(buffer, state.descriptors->layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                         sizeof push, push.data());
  api.vkCmdDispatch(buffer, grid[0], grid[1], grid[2]);
}

}  // namespace onegpu
