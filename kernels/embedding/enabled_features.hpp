// The features that a caller enabled on its device.
#pragma once

#include "onegpu/vulkan.hpp"
#include "vulkan/adapter.hpp"

namespace onegpu::vulkan {

/// Sets in `features` those of the kernels' that `info` enables, in whichever structures.
void read_enabled(const VkDeviceCreateInfo& info, vk::FeatureChain& features);

/// Throws InvalidArgument for a null handle.
vk::InstanceFunctions functions_of(const PhysicalDevice& device);

/// Throws Unsupported unless the kernels can run on it with these features.
void require_usable(const vk::Adapter& adapter, const vk::FeatureChain& features);

}  // namespace onegpu::vulkan
