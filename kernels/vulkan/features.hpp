// The optional features that kernels use, as one pNext chain to query or to enable.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "vulkan/api.hpp"

namespace onegpu::vk {

struct Features {
  /// Chains the structures of those `extensions` that have one.
  explicit Features(const std::vector<const char*>& extensions) {
    const auto chain_if = [&](std::string_view extension, auto& link) {
      if (std::ranges::count(extensions, extension) != 0) chain(head, link);
    };
    chain(head, v11);
    chain(head, v12);
    chain(head, v13);
    chain_if(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, statistics);
#if ONEGPU_MATRIX_KERNELS
    chain_if(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME, matrix);
    chain_if(VK_KHR_SHADER_BFLOAT16_EXTENSION_NAME, bf16);
#endif
  }
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;
  ~Features() = default;

  VkPhysicalDeviceFeatures2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
#if ONEGPU_MATRIX_KERNELS
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrix{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR};
  VkPhysicalDeviceShaderBfloat16FeaturesKHR bf16{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_BFLOAT16_FEATURES_KHR};
#endif
};

}  // namespace onegpu::vk
