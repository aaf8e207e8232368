// The descriptor sets of a caller's shader, and the pipeline layout that goes with them.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "vulkan/gpu.hpp"

namespace onegpu::vk {

struct Descriptor {
  std::uint32_t set = 0, number = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorBufferInfo range{};
};

class Descriptors {
 public:
  /// Throws Unsupported beyond the device's limits.
  Descriptors(const Gpu& gpu, std::span<const Descriptor> descriptors);

  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  void bind(VkCommandBuffer commands) const;

 private:
  VkDescriptorSetLayout add_set_layout(std::uint32_t set, std::span<const Descriptor> descriptors);
  void fill_sets(std::span<const VkDescriptorSetLayout> layouts,
                 std::span<const Descriptor> descriptors);

  const Gpu& gpu_;
  std::deque<Owned<VkDescriptorSetLayout>> set_layouts_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
};

}  // namespace onegpu::vk
