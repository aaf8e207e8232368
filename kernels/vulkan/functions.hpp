// The entry points that the library calls. Each instance and device has its own, so no state is
// global and a caller's device can come from any loader. Those of an absent extension are null.
#pragma once

#include "vulkan/api.hpp"

namespace onegpu::vk {

#define ONEGPU_FUNCTION(name) PFN_##name name = reinterpret_cast<PFN_##name>(find(owner, #name))

struct LoaderFunctions {
  PFN_vkGetInstanceProcAddr find;
  VkInstance owner = VK_NULL_HANDLE;

  ONEGPU_FUNCTION(vkCreateInstance);
  ONEGPU_FUNCTION(vkEnumerateInstanceExtensionProperties);
};

struct InstanceFunctions {
  PFN_vkGetInstanceProcAddr find;
  VkInstance owner;

  ONEGPU_FUNCTION(vkCreateDebugUtilsMessengerEXT);
  ONEGPU_FUNCTION(vkCreateDevice);
  ONEGPU_FUNCTION(vkDestroyDebugUtilsMessengerEXT);
  ONEGPU_FUNCTION(vkDestroyInstance);
  ONEGPU_FUNCTION(vkEnumerateDeviceExtensionProperties);
  ONEGPU_FUNCTION(vkEnumeratePhysicalDevices);
  ONEGPU_FUNCTION(vkGetDeviceProcAddr);
  ONEGPU_FUNCTION(vkGetPhysicalDeviceFeatures2);
  ONEGPU_FUNCTION(vkGetPhysicalDeviceMemoryProperties);
  ONEGPU_FUNCTION(vkGetPhysicalDeviceProperties);
  ONEGPU_FUNCTION(vkGetPhysicalDeviceProperties2);
  ONEGPU_FUNCTION(vkGetPhysicalDeviceQueueFamilyProperties);
#ifdef VK_KHR_cooperative_matrix
  ONEGPU_FUNCTION(vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR);
#endif
};

struct DeviceFunctions {
  PFN_vkGetDeviceProcAddr find;
  VkDevice owner;

  ONEGPU_FUNCTION(vkAllocateCommandBuffers);
  ONEGPU_FUNCTION(vkAllocateDescriptorSets);
  ONEGPU_FUNCTION(vkAllocateMemory);
  ONEGPU_FUNCTION(vkBeginCommandBuffer);
  ONEGPU_FUNCTION(vkBindBufferMemory);
  ONEGPU_FUNCTION(vkCmdBindDescriptorSets);
  ONEGPU_FUNCTION(vkCmdBindPipeline);
  ONEGPU_FUNCTION(vkCmdCopyBuffer);
  ONEGPU_FUNCTION(vkCmdDispatch);
  ONEGPU_FUNCTION(vkCmdFillBuffer);
  ONEGPU_FUNCTION(vkCmdPipelineBarrier);
  ONEGPU_FUNCTION(vkCmdPushConstants);
  ONEGPU_FUNCTION(vkCmdResetQueryPool);
  ONEGPU_FUNCTION(vkCmdUpdateBuffer);
  ONEGPU_FUNCTION(vkCmdWriteTimestamp);
  ONEGPU_FUNCTION(vkCreateBuffer);
  ONEGPU_FUNCTION(vkCreateCommandPool);
  ONEGPU_FUNCTION(vkCreateComputePipelines);
  ONEGPU_FUNCTION(vkCreateDescriptorPool);
  ONEGPU_FUNCTION(vkCreateDescriptorSetLayout);
  ONEGPU_FUNCTION(vkCreateFence);
  ONEGPU_FUNCTION(vkCreatePipelineCache);
  ONEGPU_FUNCTION(vkCreatePipelineLayout);
  ONEGPU_FUNCTION(vkCreateQueryPool);
  ONEGPU_FUNCTION(vkCreateShaderModule);
  ONEGPU_FUNCTION(vkDestroyBuffer);
  ONEGPU_FUNCTION(vkDestroyCommandPool);
  ONEGPU_FUNCTION(vkDestroyDescriptorPool);
  ONEGPU_FUNCTION(vkDestroyDescriptorSetLayout);
  ONEGPU_FUNCTION(vkDestroyDevice);
  ONEGPU_FUNCTION(vkDestroyFence);
  ONEGPU_FUNCTION(vkDestroyPipeline);
  ONEGPU_FUNCTION(vkDestroyPipelineCache);
  ONEGPU_FUNCTION(vkDestroyPipelineLayout);
  ONEGPU_FUNCTION(vkDestroyQueryPool);
  ONEGPU_FUNCTION(vkDestroyShaderModule);
  ONEGPU_FUNCTION(vkEndCommandBuffer);
  ONEGPU_FUNCTION(vkFreeMemory);
  ONEGPU_FUNCTION(vkGetBufferDeviceAddress);
  ONEGPU_FUNCTION(vkGetBufferMemoryRequirements);
  ONEGPU_FUNCTION(vkGetDeviceQueue);
  ONEGPU_FUNCTION(vkGetPipelineCacheData);
  ONEGPU_FUNCTION(vkGetPipelineExecutablePropertiesKHR);
  ONEGPU_FUNCTION(vkGetPipelineExecutableStatisticsKHR);
  ONEGPU_FUNCTION(vkGetQueryPoolResults);
  ONEGPU_FUNCTION(vkMapMemory);
  ONEGPU_FUNCTION(vkQueueSubmit);
  ONEGPU_FUNCTION(vkQueueWaitIdle);
  ONEGPU_FUNCTION(vkResetCommandPool);
  ONEGPU_FUNCTION(vkResetFences);
  ONEGPU_FUNCTION(vkUpdateDescriptorSets);
  ONEGPU_FUNCTION(vkWaitForFences);
};

#undef ONEGPU_FUNCTION

}  // namespace onegpu::vk
