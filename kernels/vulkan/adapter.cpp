#include "vulkan/adapter.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "onegpu/profile.hpp"
#include "vulkan/properties.hpp"
#include "vulkan/ptx.hpp"

namespace onegpu::vk {
namespace {

DeviceType type_of(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
      return DeviceType::discrete;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
      return DeviceType::integrated;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
      return DeviceType::virtual_gpu;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
      return DeviceType::cpu;
    default:
      return DeviceType::other;
  }
}

std::string version_text(std::uint32_t version) {
  return std::to_string(VK_API_VERSION_MAJOR(version)) + "." +
         std::to_string(VK_API_VERSION_MINOR(version)) + "." +
         std::to_string(VK_API_VERSION_PATCH(version));
}

std::string hex_text(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::uint8_t byte : bytes) text += {digits[byte / 16], digits[byte % 16]};
  return text;
}

/// Takes the first compute queue, or a later one if only that has timestamps.
void choose_queue(const InstanceFunctions& api, Adapter& adapter) {
  const auto families = enumerate(VkQueueFamilyProperties{},
                                  api.vkGetPhysicalDeviceQueueFamilyProperties, adapter.handle);
  adapter.info.unusable_reason = "it has no compute queue";
  for (std::uint32_t i = 0; i < families.size() && adapter.info.timestamp_bits == 0; ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    adapter.queue_family = i;
    adapter.info.timestamp_bits = families[i].timestampValidBits;
    adapter.info.unusable_reason.clear();
  }
}

void describe_memory(const InstanceFunctions& api, Adapter& adapter) {
  api.vkGetPhysicalDeviceMemoryProperties(adapter.handle, &adapter.memory);
  for (const auto& heap : std::span(adapter.memory.memoryHeaps, adapter.memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) {
      adapter.info.memory_bytes = std::max<std::uint64_t>(adapter.info.memory_bytes, heap.size);
    }
  }
}

void describe_abilities(const InstanceFunctions& api, const Properties& properties,
                        const FeatureChain& features, Adapter& adapter) {
  Capabilities& capabilities = adapter.info.capabilities;
  capabilities = capabilities_of(properties, features);
  capabilities.matrix_shapes = matrix_shapes(api, adapter.handle, features);
  capabilities.profile = builtin_profile(adapter.info.name);
  adapter.float_controls = float_controls_of(properties, features);
  adapter.narrowest_subgroup = properties.v13.minSubgroupSize;
  adapter.widest_subgroup = properties.v13.maxSubgroupSize;
  adapter.pins_subgroups = pins_subgroups(properties, features);
  adapter.fills_subgroups = features.v13.computeFullSubgroups != 0;
  adapter.reports_statistics = features.statistics.pipelineExecutableInfo != 0;
}

}  // namespace

Adapter describe_adapter(const InstanceFunctions& api, VkPhysicalDevice device,
                         const FeatureChain* enabled) {
  VkPhysicalDeviceProperties basics{};
  api.vkGetPhysicalDeviceProperties(device, &basics);
  Adapter adapter{.handle = device,
                  .info = {.name = basics.deviceName,
                           .type = type_of(basics.deviceType),
                           .api_version = version_text(basics.apiVersion),
                           .vendor_id = basics.vendorID,
                           .device_id = basics.deviceID,
                           .timestamp_period_ns = basics.limits.timestampPeriod},
                  .limits = basics.limits};
  describe_memory(api, adapter);
  if (basics.apiVersion < VK_API_VERSION_1_3) {
    adapter.info.unusable_reason =
        "its driver has Vulkan " + adapter.info.api_version + "; update it to one with 1.3";
    return adapter;
  }
  choose_queue(api, adapter);

  const auto offered =
      enumerate(VkExtensionProperties{}, api.vkEnumerateDeviceExtensionProperties, device, nullptr);
  const Properties properties = properties_of(api, device, offered);
  adapter.extensions = useful_extensions(offered);
  adapter.info.driver = std::string(properties.v12.driverName) + " " + properties.v12.driverInfo;
  adapter.info.uuid = hex_text(properties.v11.deviceUUID);
  adapter.info.pci_address = properties.pci_address;
  adapter.info.driver_build = hex_text(basics.pipelineCacheUUID);
  adapter.habits = habits_of(properties.v12.driverID, adapter.info.type);

  FeatureChain all(adapter.extensions);
  api.vkGetPhysicalDeviceFeatures2(device, &all.head);
  describe_abilities(api, properties, enabled != nullptr ? *enabled : all, adapter);
  look_for_hopper(offered, adapter);
  return adapter;
}

}  // namespace onegpu::vk
