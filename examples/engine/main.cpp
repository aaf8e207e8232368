// An engine's own shader, then a GEMM and a convolution, in one of its command buffers.
// It prints 41, 93.
#include <algorithm>
#include <array>
#include <iostream>
#include <onegpu/vulkan.hpp>
#include <vector>

#include "count_spirv.h"
#include "engine.hpp"

namespace {

void record_own_shader(engine::Device& device, VkCommandBuffer commands,
                       const engine::Buffer& target) {
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof target.address};
  VkPipelineLayout layout = device.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &range});
  VkShaderModule shader = device.make(vkCreateShaderModule, vkDestroyShaderModule,
                                      {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = sizeof count_spirv,
                                       .pCode = count_spirv});
  const auto create = +[](VkDevice owner, const VkComputePipelineCreateInfo* info,
                          const VkAllocationCallbacks* allocator, VkPipeline* made) {
    return vkCreateComputePipelines(owner, VK_NULL_HANDLE, 1, info, allocator, made);
  };
  VkPipeline pipeline =
      device.make(create, vkDestroyPipeline,
                  {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                   .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                             .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                             .module = shader,
                             .pName = "main"},
                   .layout = layout});
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size, &target.address);
  vkCmdDispatch(commands, static_cast<std::uint32_t>(target.values.size()), 1, 1);
}

}  // namespace

int main() try {
  namespace ours = onegpu::vulkan;
  const engine::Instance instance;
  const ours::PhysicalDevice physical{vkGetInstanceProcAddr, instance.handle,
                                      instance.physical_device};
  const ours::Requirements wanted(physical);
  engine::Device device(instance, &wanted.features(), wanted.extensions());
  const ours::Kernels kernels(physical, device.handle(), device.created_with());

  const std::vector<ours::Call> calls = kernels.compile_all(std::array<ours::Problem, 2>{
      onegpu::GemmProblem{.m = 2, .n = 2, .k = 2}, onegpu::ConvProblem{.in_channels = 1,
                                                                       .height = 2,
                                                                       .width = 2,
                                                                       .out_channels = 1,
                                                                       .kernel_h = 1,
                                                                       .kernel_w = 2}});
  const ours::Call& gemm = calls[0];
  const ours::Call& conv = calls[1];

  const auto view = [&](const engine::Buffer& buffer) {
    return kernels.wrap(buffer.handle, buffer.size);
  };
  const engine::Buffer a = device.allocate(4 * sizeof(float));
  const engine::Buffer y = device.allocate(2 * sizeof(float));
  const ours::BufferView b = view(device.upload({5, 6, 7, 8}));
  const ours::BufferView c = view(device.allocate(4 * sizeof(float)));
  const ours::BufferView w = view(device.upload({1, 1}));
  const ours::BufferView scratch = view(
      device.allocate(std::max<VkDeviceSize>({gemm.scratch_bytes(), conv.scratch_bytes(), 4})));
  const ours::BufferView none;

  VkCommandBuffer commands = device.begin_commands();
  record_own_shader(device, commands, a);
  engine::Device::barrier(commands);
  gemm.record(commands, std::array{view(a), b, c, none}, scratch);
  engine::Device::barrier(commands);
  conv.record(commands, std::array{c, w, view(y), none, none}, scratch);
  device.run(commands);

  std::cout << y.values[0] << ", " << y.values[1] << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
