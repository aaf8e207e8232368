#include "vulkan/opened_gpu.hpp"

#include <algorithm>
#include <string>

#include "onegpu/detail/device_rank.hpp"

namespace onegpu::vk {
namespace {

Adapter choose(const std::vector<Adapter>& adapters, const DeviceOptions& options) {
  if (options.index && *options.index >= adapters.size()) {
    throw NoDevice("there is no device " + std::to_string(*options.index) + "; the last is " +
                   std::to_string(adapters.size() - 1));
  }
  const auto rank = [](const Adapter& adapter) { return device_rank(adapter.info); };
  Adapter chosen = options.index ? adapters[*options.index] : std::ranges::min(adapters, {}, rank);
  if (!chosen.info.unusable_reason.empty()) {
    throw NoDevice(chosen.info.name + " cannot be used: " + chosen.info.unusable_reason);
  }
  if (options.restrict_capabilities) options.restrict_capabilities(chosen.info.capabilities);
  return chosen;
}

VkDevice open_device(const InstanceFunctions& api, const Adapter& adapter) {
  // All that the device offers is enabled, so that users' own shaders can use it, except for what
  // slows kernels or hides their faults.
  FeatureChain features(adapter.extensions);
  api.vkGetPhysicalDeviceFeatures2(adapter.handle, &features.head);
  features.head.features.robustBufferAccess = VK_FALSE;
  features.v11.protectedMemory = VK_FALSE;
  features.v12.bufferDeviceAddressCaptureReplay = VK_FALSE;
  features.v12.bufferDeviceAddressMultiDevice = VK_FALSE;
  features.v13.robustImageAccess = VK_FALSE;
#if ONEGPU_MATRIX_KERNELS
  features.matrix.cooperativeMatrixRobustBufferAccess = VK_FALSE;
#endif

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = adapter.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &features.head,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = static_cast<std::uint32_t>(adapter.extensions.size()),
      .ppEnabledExtensionNames = adapter.extensions.data()};
  VkDevice device = VK_NULL_HANDLE;
  check(api.vkCreateDevice(adapter.handle, &info, nullptr, &device),
        "opening " + adapter.info.name);
  return device;
}

Gpu open_chosen(const Instance& instance, const DeviceOptions& options) {
  const Adapter adapter = choose(find_adapters(instance), options);
  return {instance.api(), adapter, open_device(instance.api(), adapter)};
}

VkQueue queue_of(const Gpu& gpu) {
  VkQueue queue = VK_NULL_HANDLE;
  gpu.api().vkGetDeviceQueue(gpu.device(), gpu.adapter().queue_family, 0, &queue);
  return queue;
}

}  // namespace

std::vector<Adapter> find_adapters(const Instance& instance) {
  std::vector<Adapter> adapters;
  for (VkPhysicalDevice device : instance.devices()) {
    const auto index = static_cast<std::uint32_t>(adapters.size());
    adapters.emplace_back(describe_adapter(instance.api(), device)).info.index = index;
  }
  return adapters;
}

OpenedGpu::OpenedGpu(const DeviceOptions& options)
    : instance_(std::in_place, options.on_validation_message),
      gpu_(open_chosen(*instance_, options)),
      queue_(queue_of(gpu_)) {}

OpenedGpu::OpenedGpu(const InstanceFunctions& instance, const Adapter& adapter)
    : gpu_(instance, adapter, open_device(instance, adapter)), queue_(queue_of(gpu_)) {}

OpenedGpu::~OpenedGpu() { gpu_.api().vkDestroyDevice(gpu_.device(), nullptr); }

}  // namespace onegpu::vk
