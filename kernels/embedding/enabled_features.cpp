#include "embedding/enabled_features.hpp"

#include <string>

namespace onegpu::vulkan {
namespace {

template <typename Structure>
const Structure& as(const VkBaseInStructure* link) {
  return *reinterpret_cast<const Structure*>(link);
}

/// Keeps the target in its own chain.
template <typename Structure>
void copy(const VkBaseInStructure* link, Structure& target) {
  void* const next = target.pNext;
  target = as<Structure>(link);
  target.pNext = next;
}

/// Each feature of Vulkan 1.1 to 1.3 can also be enabled by the structure of its old extension.
void read_single(const VkBaseInStructure* link, vk::FeatureChain& to) {
  switch (link->sType) {
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES:
      to.v11.storageBuffer16BitAccess =
          as<VkPhysicalDevice16BitStorageFeatures>(link).storageBuffer16BitAccess;
      break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES:
      to.v12.storageBuffer8BitAccess =
          as<VkPhysicalDevice8BitStorageFeatures>(link).storageBuffer8BitAccess;
      break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES:
      to.v12.shaderFloat16 = as<VkPhysicalDeviceShaderFloat16Int8Features>(link).shaderFloat16;
      to.v12.shaderInt8 = as<VkPhysicalDeviceShaderFloat16Int8Features>(link).shaderInt8;
      break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES:
      to.v12.bufferDeviceAddress =
          as<VkPhysicalDeviceBufferDeviceAddressFeatures>(link).bufferDeviceAddress;
      break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES:
      to.v12.vulkanMemoryModel =
          as<VkPhysicalDeviceVulkanMemoryModelFeatures>(link).vulkanMemoryModel;
      to.v12.vulkanMemoryModelDeviceScope =
          as<VkPhysicalDeviceVulkanMemoryModelFeatures>(link).vulkanMemoryModelDeviceScope;
      break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES: {
      const auto& control = as<VkPhysicalDeviceSubgroupSizeControlFeatures>(link);
      to.v13.subgroupSizeControl = control.subgroupSizeControl;
      to.v13.computeFullSubgroups = control.computeFullSubgroups;
      break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES:
      to.v13.shaderIntegerDotProduct =
          as<VkPhysicalDeviceShaderIntegerDotProductFeatures>(link).shaderIntegerDotProduct;
      break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES:
      to.v13.maintenance4 = as<VkPhysicalDeviceMaintenance4Features>(link).maintenance4;
      break;
    default:
      break;
  }
}

}  // namespace

void read_enabled(const VkDeviceCreateInfo& info, vk::FeatureChain& features) {
  if (info.pEnabledFeatures != nullptr) features.head.features = *info.pEnabledFeatures;
  for (const auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link != nullptr;
       link = link->pNext) {
    const auto copy_if_it_is = [&](auto&... targets) {
      ((link->sType == targets.sType ? copy(link, targets) : void()), ...);
    };
    copy_if_it_is(features.head, features.v11, features.v12, features.v13, features.statistics);
#if ONEGPU_MATRIX_KERNELS
    copy_if_it_is(features.matrix, features.bf16);
#endif
    read_single(link, features);
  }
}

vk::InstanceFunctions functions_of(const PhysicalDevice& device) {
  if (device.get_instance_proc_addr == nullptr || device.instance == VK_NULL_HANDLE ||
      device.handle == VK_NULL_HANDLE) {
    throw InvalidArgument("device",
                          "vkGetInstanceProcAddr, the instance and the physical device are needed");
  }
  const vk::InstanceFunctions api{device.get_instance_proc_addr, device.instance};
  if (api.vkGetPhysicalDeviceFeatures2 == nullptr) {
    throw Unsupported("the instance must be created with an apiVersion of 1.3 or later");
  }
  return api;
}

void require_usable(const vk::Adapter& adapter, const vk::FeatureChain& features) {
  const auto refuse = [&](const std::string& reason) {
    throw Unsupported(adapter.info.name + " cannot be used: " + reason);
  };
  if (!adapter.info.unusable_reason.empty()) refuse(adapter.info.unusable_reason);
  if (features.v12.bufferDeviceAddress == 0)
    refuse("the feature bufferDeviceAddress is not enabled");
  if (features.v13.maintenance4 == 0) refuse("the feature maintenance4 is not enabled");
  // The kernels' atomics have that scope.
  if (features.v12.vulkanMemoryModel != 0 && features.v12.vulkanMemoryModelDeviceScope == 0) {
    refuse("the feature vulkanMemoryModel is enabled without vulkanMemoryModelDeviceScope");
  }
}

}  // namespace onegpu::vulkan
