// A physical device: what it can do, and what to enable when it is opened.
#pragma once

#include <cstdint>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "vulkan/instance.hpp"

namespace onegpu::vk {

struct Adapter {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  DeviceInfo info;
  std::uint32_t queue_family = 0;
  VkPhysicalDeviceMemoryProperties memory{};
  std::vector<const char*> extensions;  ///< Those to enable.
  bool reports_statistics = false;
};

std::vector<Adapter> find_adapters(const Instance& instance);

/// A logical device with one compute queue and the features behind the adapter's capabilities.
VkDevice open_device(const Adapter& adapter);

}  // namespace onegpu::vk
