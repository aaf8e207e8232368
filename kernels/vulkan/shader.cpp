#include "onegpu/shader.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "core/rules.hpp"
#include "vulkan/recording.hpp"

namespace onegpu {

struct Shader::State {
  explicit State(const std::shared_ptr<vk::Context>& owner)
      : context(owner),
        device(context->gpu().device()),
        api(context->gpu().api()),
        set_layout(device, api.vkDestroyDescriptorSetLayout),
        layout(device, api.vkDestroyPipelineLayout),
        pool(device, api.vkDestroyDescriptorPool),
        pipeline(device, api.vkDestroyPipeline) {}

  void create_layouts(std::uint32_t count) {
    if (count > limits.maxPerStageDescriptorStorageBuffers) {
      throw Unsupported("a shader of this device cannot bind " + std::to_string(count) +
                        " buffers");
    }
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (std::uint32_t i = 0; i < count; ++i) {
      bindings.push_back({i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT});
    }
    const VkDescriptorSetLayoutCreateInfo set_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = bindings.data()};
    vk::check(api.vkCreateDescriptorSetLayout(device, &set_info, nullptr, set_layout.out()),
              action);
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, vk::push_words * 4};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = set_layout.out(),
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range};
    vk::check(api.vkCreatePipelineLayout(device, &info, nullptr, layout.out()), action);
  }

  void bind(const std::vector<VkDescriptorBufferInfo>& ranges) {
    const auto count = static_cast<std::uint32_t>(ranges.size());
    const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count};
    const VkDescriptorPoolCreateInfo pool_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &size};
    vk::check(api.vkCreateDescriptorPool(device, &pool_info, nullptr, pool.out()), action);
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool.get(),
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = set_layout.out()};
    vk::check(api.vkAllocateDescriptorSets(device, &info, &set), action);
    for (std::uint32_t i = 0; i < count; ++i) {
      const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set,
                                       .dstBinding = i,
                                       .descriptorCount = 1,
                                       .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                       .pBufferInfo = &ranges[i]};
      api.vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    }
  }

  void compile(std::span<const std::uint32_t> spirv) {
    const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = spirv.size_bytes(),
                                          .pCode = spirv.data()};
    vk::Owned<VkShaderModule> module(device, api.vkDestroyShaderModule);
    vk::check(api.vkCreateShaderModule(device, &source, nullptr, module.out()), action);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module.get(),
                  .pName = "main"},
        .layout = layout.get()};
    vk::check(
        api.vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, pipeline.out()),
        action);
  }

  static constexpr const char* action = "building the shader's pipeline";

  std::shared_ptr<vk::Context> context;
  VkDevice device;
  const vk::DeviceFunctions& api;
  VkPhysicalDeviceLimits limits = context->gpu().adapter().limits;
  std::vector<Buffer> buffers;
  vk::Owned<VkDescriptorSetLayout> set_layout;
  vk::Owned<VkPipelineLayout> layout;
  vk::Owned<VkDescriptorPool> pool;
  vk::Owned<VkPipeline> pipeline;
  VkDescriptorSet set = VK_NULL_HANDLE;
};

Shader::Shader(const Device& device, std::span<const std::uint32_t> spirv,
               std::span<const BufferSlice> buffers) {
  if (buffers.empty()) refuse({"buffers", 0}, "must be at least 1");
  auto state = std::make_shared<State>(device.context_);
  std::vector<VkDescriptorBufferInfo> ranges;
  for (const auto& [buffer, offset] : buffers) {
    const std::string name = "binding " + std::to_string(ranges.size());
    if (!buffer.memory_ || buffer.memory_->context != state->context) {
      throw InvalidArgument("buffers", name + " has no buffer of this device");
    }
    if (offset % 256 != 0 || offset >= buffer.size()) {
      refuse({"byte_offset", offset}, "must be a multiple of 256 within the buffer");
    }
    if (buffer.size() - offset > state->limits.maxStorageBufferRange) {
      throw Unsupported(name + " needs " + std::to_string(buffer.size() - offset) +
                        " bytes, and this device's maxStorageBufferRange is " +
                        std::to_string(state->limits.maxStorageBufferRange));
    }
    ranges.push_back({buffer.memory_->allocation->buffer(), offset, buffer.size() - offset});
    state->buffers.push_back(buffer);
  }
  state->create_layouts(static_cast<std::uint32_t>(ranges.size()));
  state->bind(ranges);
  state->compile(spirv);
  state_ = std::move(state);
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
    const std::uint32_t limit = state.limits.maxComputeWorkGroupCount[axis];
    if (workgroups[axis] > limit) {
      throw Unsupported("the shader needs " + std::to_string(workgroups[axis]) +
                        " workgroups along " + "xyz"[axis] +
                        ", and this device's maxComputeWorkGroupCount is " + std::to_string(limit));
    }
    grid[axis] = static_cast<std::uint32_t>(workgroups[axis]);
  }
  VkCommandBuffer buffer = commands.recording_->after_barrier(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
  commands.recording_->hold(state_);
  state.api.vkCmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, state.pipeline.get());
  state.api.vkCmdBindDescriptorSets(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, state.layout.get(), 0,
                                    1, &state.set, 0, nullptr);
  state.api.vkCmdPushConstants(buffer, state.layout.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               sizeof push, push.data());
  state.api.vkCmdDispatch(buffer, grid[0], grid[1], grid[2]);
}

}  // namespace onegpu
