#include "vulkan/descriptors.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "vulkan/pipelines.hpp"

namespace onegpu::vk {
namespace {

constexpr const char* action = "binding the shader's buffers";

void require_at_most(std::uint64_t count, std::uint32_t limit, const std::string& what) {
  if (count <= limit) return;
  throw Unsupported("a shader of this device cannot bind " + std::to_string(count) + " " + what);
}

}  // namespace

Descriptors::Descriptors(const Gpu& gpu, std::span<const Descriptor> descriptors)
    : gpu_(gpu),
      layout_(gpu.device(), gpu.api().vkDestroyPipelineLayout),
      pool_(gpu.device(), gpu.api().vkDestroyDescriptorPool) {
  const VkPhysicalDeviceLimits& limits = gpu.adapter().limits;
  const auto count_of = [&](VkDescriptorType type) {
    return static_cast<std::uint64_t>(std::ranges::count(descriptors, type, &Descriptor::type));
  };
  const std::uint64_t sets =
      descriptors.empty() ? 0 : std::ranges::max(descriptors, {}, &Descriptor::set).set + 1ULL;
  require_at_most(sets, limits.maxBoundDescriptorSets, "sets");
  require_at_most(count_of(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER),
                  limits.maxPerStageDescriptorStorageBuffers, "buffers");
  require_at_most(count_of(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER),
                  limits.maxPerStageDescriptorUniformBuffers, "uniform blocks");

  std::vector<VkDescriptorSetLayout> layouts;
  for (std::uint32_t set = 0; set < sets; ++set)
    layouts.push_back(add_set_layout(set, descriptors));
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, push_words * 4};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<std::uint32_t>(sets),
                                        .pSetLayouts = layouts.data(),
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &range};
  check(gpu.api().vkCreatePipelineLayout(gpu.device(), &info, nullptr, layout_.out()), action);
  if (!descriptors.empty()) fill_sets(layouts, descriptors);
}

VkDescriptorSetLayout Descriptors::add_set_layout(std::uint32_t set,
                                                  std::span<const Descriptor> descriptors) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const Descriptor& descriptor : descriptors) {
    if (descriptor.set != set) continue;
    bindings.push_back({descriptor.number, descriptor.type, 1, VK_SHADER_STAGE_COMPUTE_BIT});
  }
  const VkDescriptorSetLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = static_cast<std::uint32_t>(bindings.size()),
      .pBindings = bindings.data()};
  auto& layout = set_layouts_.emplace_back(gpu_.device(), gpu_.api().vkDestroyDescriptorSetLayout);
  check(gpu_.api().vkCreateDescriptorSetLayout(gpu_.device(), &info, nullptr, layout.out()),
        action);
  return layout.get();
}

void Descriptors::fill_sets(std::span<const VkDescriptorSetLayout> layouts,
                            std::span<const Descriptor> descriptors) {
  const DeviceFunctions& api = gpu_.api();
  const auto set_count = static_cast<std::uint32_t>(layouts.size());
  const auto most = static_cast<std::uint32_t>(descriptors.size());
  const std::array sizes{VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, most},
                         VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, most}};
  const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = set_count,
                                             .poolSizeCount = sizes.size(),
                                             .pPoolSizes = sizes.data()};
  check(api.vkCreateDescriptorPool(gpu_.device(), &pool_info, nullptr, pool_.out()), action);
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_.get(),
                                         .descriptorSetCount = set_count,
                                         .pSetLayouts = layouts.data()};
  sets_.resize(set_count);
  check(api.vkAllocateDescriptorSets(gpu_.device(), &info, sets_.data()), action);
  for (const Descriptor& descriptor : descriptors) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets_[descriptor.set],
                                     .dstBinding = descriptor.number,
                                     .descriptorCount = 1,
                                     .descriptorType = descriptor.type,
                                     .pBufferInfo = &descriptor.range};
    api.vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
  }
}

void Descriptors::bind(VkCommandBuffer commands) const {
  if (sets_.empty()) return;
  gpu_.api().vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout(), 0,
                                     static_cast<std::uint32_t>(sets_.size()), sets_.data(), 0,
                                     nullptr);
}

}  // namespace onegpu::vk
