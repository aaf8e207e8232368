// A physical device: all that the library needs to know of it.
#pragma once

#include <cstdint>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "vulkan/driver_habits.hpp"
#include "vulkan/features.hpp"
#include "vulkan/float_controls.hpp"

namespace onegpu::vk {

struct Adapter {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  DeviceInfo info;
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::uint32_t queue_family = 0;
  std::vector<const char*> extensions;  ///< Those that it offers and the library has a use for.
  FloatControls float_controls;
  DriverHabits habits;
  std::uint32_t narrowest_subgroup = 0, widest_subgroup = 0;
  bool pins_subgroups = false;
  bool fills_subgroups = false;  ///< A pipeline can demand that every subgroup is full.
  bool reports_statistics = false;
};

/// Its capabilities are those that the `enabled` features give; if that is null, all that it has.
Adapter describe_adapter(const InstanceFunctions& api, VkPhysicalDevice device,
                         const FeatureChain* enabled = nullptr);

}  // namespace onegpu::vk
