#include "vulkan/adapter.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "vulkan/features.hpp"

namespace onegpu::vk {
namespace {

constexpr std::array wanted_extensions {
  "VK_KHR_portability_subset", VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
#if ONEGPU_MATRIX_KERNELS
      VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME, VK_KHR_SHADER_BFLOAT16_EXTENSION_NAME,
#endif
};

struct Properties {
  VkPhysicalDeviceProperties2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceVulkan11Properties v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceVulkan13Properties v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV multiprocessors{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
  VkPhysicalDeviceShaderCoreProperties2AMD cores{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD};

  void query(VkPhysicalDevice device, const std::vector<VkExtensionProperties>& extensions) {
    chain(head, v11);
    chain(head, v12);
    chain(head, v13);
    if (lists(extensions, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) chain(head, multiprocessors);
    if (lists(extensions, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME)) chain(head, cores);
    vkGetPhysicalDeviceProperties2(device, &head);
  }
};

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

/// The tiles are drawn for 32 lanes, so the nearest size on offer is taken.
std::uint32_t pinned_subgroup_size(const VkPhysicalDeviceVulkan13Properties& v13) {
  if ((v13.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) == 0) return 0;
  return std::clamp(32U, v13.minSubgroupSize, v13.maxSubgroupSize);
}

Capabilities capabilities_of(const Properties& properties, const Features& features) {
  const VkPhysicalDeviceLimits& limits = properties.head.properties.limits;
  const VkPhysicalDeviceVulkan12Properties& floats = properties.v12;
  // Without independence, a mode for one width would bind the others too.
  const bool own_rounding =
      floats.roundingModeIndependence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  const bool own_subnormals =
      floats.denormBehaviorIndependence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  return {.max_workgroup_invocations =
              std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]),
          .max_workgroup_count = limits.maxComputeWorkGroupCount[0],
          .max_shared_bytes = limits.maxComputeSharedMemorySize,
          .max_buffer_bytes =
              std::min(properties.v13.maxBufferSize, properties.v11.maxMemoryAllocationSize),
          .subgroup_size = pinned_subgroup_size(properties.v13),
          .compute_units = std::max(properties.multiprocessors.shaderSMCount,
                                    properties.cores.activeComputeUnitCount),
          .max_loop_steps = properties.head.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU
                                ? Capabilities{}.max_loop_steps
                                : 1U << 19,
          .subgroup_arithmetic = (properties.v11.subgroupSupportedOperations &
                                  VK_SUBGROUP_FEATURE_ARITHMETIC_BIT) != 0,
          .storage_16bit = features.v11.storageBuffer16BitAccess != 0,
          .exact_f16 = own_rounding && own_subnormals && floats.shaderRoundingModeRTEFloat16 != 0 &&
                       floats.shaderDenormPreserveFloat16 != 0,
          .round_to_nearest = own_rounding && floats.shaderRoundingModeRTEFloat32 != 0,
          .preserve_inf_nan = floats.shaderSignedZeroInfNanPreserveFloat32 != 0,
          .preserve_subnormals = own_subnormals && floats.shaderDenormPreserveFloat32 != 0};
}

#if ONEGPU_MATRIX_KERNELS
std::vector<MatrixShape> matrix_shapes(const Instance& instance, VkPhysicalDevice device,
                                       const Features& features) {
  if (features.matrix.cooperativeMatrix == 0 || features.v12.shaderFloat16 == 0 ||
      features.head.features.shaderInt16 == 0 || features.v11.storageBuffer16BitAccess == 0) {
    return {};
  }
  const auto query = instance.function<PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR>(
      "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
  const VkCooperativeMatrixPropertiesKHR blank{VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
  std::vector<MatrixShape> shapes;
  for (const auto& entry : enumerate(blank, query, device)) {
    if (entry.scope != VK_SCOPE_SUBGROUP_KHR || entry.AType != entry.BType ||
        entry.CType != VK_COMPONENT_TYPE_FLOAT32_KHR || entry.ResultType != entry.CType) {
      continue;
    }
    if (entry.AType == VK_COMPONENT_TYPE_FLOAT16_KHR) {
      shapes.push_back({DType::f16, entry.MSize, entry.NSize, entry.KSize});
    } else if (entry.AType == VK_COMPONENT_TYPE_BFLOAT16_KHR &&
               features.bf16.shaderBFloat16CooperativeMatrix != 0) {
      shapes.push_back({DType::bf16, entry.MSize, entry.NSize, entry.KSize});
    }
  }
  return shapes;
}
#endif

/// Takes the first compute queue, or a later one if only that has timestamps.
void choose_queue(Adapter& adapter) {
  const auto families = enumerate(VkQueueFamilyProperties{},
                                  vkGetPhysicalDeviceQueueFamilyProperties, adapter.handle);
  adapter.info.unusable_reason = "it has no compute queue";
  for (std::uint32_t i = 0; i < families.size() && adapter.info.timestamp_bits == 0; ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    adapter.queue_family = i;
    adapter.info.timestamp_bits = families[i].timestampValidBits;
    adapter.info.unusable_reason.clear();
  }
}

void describe_memory(Adapter& adapter) {
  vkGetPhysicalDeviceMemoryProperties(adapter.handle, &adapter.memory);
  for (const auto& heap : std::span(adapter.memory.memoryHeaps, adapter.memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) {
      adapter.info.memory_bytes = std::max<std::uint64_t>(adapter.info.memory_bytes, heap.size);
    }
  }
}

Adapter describe([[maybe_unused]] const Instance& instance, VkPhysicalDevice device,
                 std::uint32_t index) {
  VkPhysicalDeviceProperties basics{};
  vkGetPhysicalDeviceProperties(device, &basics);
  Adapter adapter{.handle = device,
                  .info = {.index = index,
                           .name = basics.deviceName,
                           .type = type_of(basics.deviceType),
                           .api_version = version_text(basics.apiVersion),
                           .vendor_id = basics.vendorID,
                           .device_id = basics.deviceID,
                           .timestamp_period_ns = basics.limits.timestampPeriod}};
  describe_memory(adapter);
  if (basics.apiVersion < VK_API_VERSION_1_3) {
    adapter.info.unusable_reason =
        "its driver has Vulkan " + adapter.info.api_version + "; update it to one with 1.3";
    return adapter;
  }
  choose_queue(adapter);

  const auto offered =
      enumerate(VkExtensionProperties{}, vkEnumerateDeviceExtensionProperties, device, nullptr);
  std::ranges::copy_if(wanted_extensions, std::back_inserter(adapter.extensions),
                       [&](const char* name) { return lists(offered, name); });
  Properties properties;
  properties.query(device, offered);
  Features features(adapter.extensions);
  vkGetPhysicalDeviceFeatures2(device, &features.head);

  adapter.info.driver = std::string(properties.v12.driverName) + " " + properties.v12.driverInfo;
  adapter.info.capabilities = capabilities_of(properties, features);
  adapter.reports_statistics = features.statistics.pipelineExecutableInfo != 0;
#if ONEGPU_MATRIX_KERNELS
  adapter.info.capabilities.matrix_shapes = matrix_shapes(instance, device, features);
#endif
  return adapter;
}

}  // namespace

std::vector<Adapter> find_adapters(const Instance& instance) {
  std::vector<Adapter> adapters;
  for (VkPhysicalDevice device : instance.devices()) {
    adapters.push_back(describe(instance, device, static_cast<std::uint32_t>(adapters.size())));
  }
  return adapters;
}

VkDevice open_device(const Adapter& adapter) {
  // All that the device offers is enabled, so that users' own shaders can use it, except for what
  // slows kernels or hides their faults.
  Features features(adapter.extensions);
  vkGetPhysicalDeviceFeatures2(adapter.handle, &features.head);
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
  check(vkCreateDevice(adapter.handle, &info, nullptr, &device), "opening " + adapter.info.name);
  return device;
}

}  // namespace onegpu::vk

namespace onegpu {

std::string build_limitation() {
#if ONEGPU_MATRIX_KERNELS
  return {};
#else
  return "built without matrix kernels, since glslang or the Vulkan headers were too old; put "
         "micromamba, mamba or conda on PATH and use scripts/run again, or build with glslang "
         "15.4 and Vulkan headers 1.4.311 or newer";
#endif
}

}  // namespace onegpu
