// A Vulkan layer that injects one fault. While ONEGPU_FAULT is KIND:N, it counts the calls that
// KIND concerns, and strikes at the Nth:
//   lost    vkQueueSubmit returns VK_ERROR_DEVICE_LOST, and so does each later one of that device
//   silent  vkQueueSubmit drops its commands, but signals its fence
//   hang    vkWaitForFences times out, for as long as the variable keeps its value
//   memory  vkAllocateMemory returns VK_ERROR_OUT_OF_DEVICE_MEMORY
//   crash   vkCreateComputePipelines raises SIGSEGV
//   stall   vkCreateComputePipelines does not return
// These kinds have no count, and always strike:
//   matrix     every cooperative multiply-add returns its addend
//   subgroups  a shader module that knows of subgroups cannot be created
//   smallest   the device reports the least shared memory and threads that Vulkan allows
#include <vulkan/vk_layer.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace {

/// Every device of a test has the same driver, so one table of the functions below will do.
struct State {
  PFN_vkGetInstanceProcAddr instance_function = nullptr;
  PFN_vkGetDeviceProcAddr device_function = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  PFN_vkQueueSubmit submit = nullptr;
  PFN_vkWaitForFences wait = nullptr;
  PFN_vkAllocateMemory allocate = nullptr;
  PFN_vkCreateComputePipelines compile = nullptr;
  PFN_vkCreateShaderModule create_module = nullptr;
  PFN_vkGetPhysicalDeviceProperties properties = nullptr;
  PFN_vkGetPhysicalDeviceProperties2 properties2 = nullptr;
  std::string fault;
  int calls = 0;
  bool lost = false;
  VkFence stuck = VK_NULL_HANDLE;
};

State& state() {
  static State only;
  return only;
}

bool strikes(const std::string& kind) {
  State& s = state();
  const char* fault = std::getenv("ONEGPU_FAULT");
  if (const std::string now = fault == nullptr ? "" : fault; now != s.fault) {
    s.fault = now;
    s.calls = 0;
    s.stuck = VK_NULL_HANDLE;
  }
  return s.fault.starts_with(kind) && s.fault == kind + ":" + std::to_string(++s.calls);
}

bool fault_is(std::string_view kind) {
  const char* fault = std::getenv("ONEGPU_FAULT");
  return fault != nullptr && fault == kind;
}

void lower(VkPhysicalDeviceLimits& limits) {
  if (!fault_is("smallest")) return;
  limits.maxComputeSharedMemorySize = 16384;
  limits.maxComputeWorkGroupInvocations = limits.maxComputeWorkGroupSize[0] = 128;
}

void get_properties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties* properties) {
  state().properties(adapter, properties);
  lower(properties->limits);
}

void get_properties2(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2* properties) {
  state().properties2(adapter, properties);
  lower(properties->properties.limits);
}

/// A module starts with its capabilities, of two words each.
bool knows_of_subgroups(const uint32_t* code) {
  for (const uint32_t* at = code + 5; (*at & spv::OpCodeMask) == spv::OpCapability; at += 2) {
    if (at[1] == spv::CapabilityGroupNonUniform) return true;
  }
  return false;
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
  if (strikes("lost")) state().lost = true;
  if (state().lost) return VK_ERROR_DEVICE_LOST;
  return state().submit(queue, strikes("silent") ? 0 : count, submits, fence);
}

VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all,
                         uint64_t limit) {
  // Only a wait with a limit can time out.
  if (limit < 1'000'000'000 && strikes("hang")) state().stuck = fences[0];
  if (fences[0] != state().stuck) return state().wait(device, count, fences, all, limit);
  std::this_thread::sleep_for(std::chrono::nanoseconds(limit));
  return VK_TIMEOUT;
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                  const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
  if (strikes("memory")) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  return state().allocate(device, info, callbacks, memory);
}

VkResult compile(VkDevice device, VkPipelineCache cache, uint32_t count,
                 const VkComputePipelineCreateInfo* infos, const VkAllocationCallbacks* callbacks,
                 VkPipeline* pipelines) {
  if (strikes("crash")) std::raise(SIGSEGV);
  if (strikes("stall")) std::this_thread::sleep_for(std::chrono::hours(1));
  return state().compile(device, cache, count, infos, callbacks, pipelines);
}

VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* callbacks, VkShaderModule* module) {
  constexpr uint32_t multiply_add = 4459;  // OpCooperativeMatrixMulAddKHR, which Debian 12 lacks.
  if (fault_is("subgroups") && knows_of_subgroups(info->pCode)) return VK_ERROR_UNKNOWN;
  if (!fault_is("matrix")) return state().create_module(device, info, callbacks, module);
  std::vector<uint32_t> code(info->pCode, info->pCode + 5);
  for (const uint32_t* at = info->pCode + 5; at < info->pCode + info->codeSize / 4;) {
    const uint32_t* const next = at + (*at >> spv::WordCountShift);
    if ((*at & spv::OpCodeMask) == multiply_add) {
      code.insert(code.end(), {4 << spv::WordCountShift | spv::OpCopyObject, at[1], at[2], at[5]});
    } else {
      code.insert(code.end(), at, next);
    }
    at = next;
  }
  VkShaderModuleCreateInfo broken = *info;
  broken.codeSize = code.size() * 4;
  broken.pCode = code.data();
  return state().create_module(device, &broken, callbacks, module);
}

/// Takes this layer's link off the chain that the loader passes down.
template <typename Info>
auto* take_link(const void* chain, VkStructureType type) {
  const auto as_info = [](const void* link) {
    return const_cast<Info*>(static_cast<const Info*>(link));
  };
  auto* info = as_info(chain);
  while (info->sType != type || info->function != VK_LAYER_LINK_INFO) {
    info = as_info(info->pNext);
  }
  auto* link = info->u.pLayerInfo;
  info->u.pLayerInfo = link->pNext;
  return link;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* callbacks,
                         VkInstance* instance) {
  State& s = state();
  s.instance_function = take_link<VkLayerInstanceCreateInfo>(
                            info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                            ->pfnNextGetInstanceProcAddr;
  const auto create =
      reinterpret_cast<PFN_vkCreateInstance>(s.instance_function(nullptr, "vkCreateInstance"));
  const VkResult result = create(info, callbacks, instance);
  if (result != VK_SUCCESS) return result;
  s.instance = *instance;
  s.properties = reinterpret_cast<PFN_vkGetPhysicalDeviceProperties>(
      s.instance_function(s.instance, "vkGetPhysicalDeviceProperties"));
  s.properties2 = reinterpret_cast<PFN_vkGetPhysicalDeviceProperties2>(
      s.instance_function(s.instance, "vkGetPhysicalDeviceProperties2"));
  return result;
}

VkResult create_device(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* callbacks, VkDevice* device) {
  State& s = state();
  s.device_function =
      take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
          ->pfnNextGetDeviceProcAddr;
  const auto create =
      reinterpret_cast<PFN_vkCreateDevice>(s.instance_function(s.instance, "vkCreateDevice"));
  const VkResult result = create(adapter, info, callbacks, device);
  if (result != VK_SUCCESS) return result;
  s.submit = reinterpret_cast<PFN_vkQueueSubmit>(s.device_function(*device, "vkQueueSubmit"));
  s.wait = reinterpret_cast<PFN_vkWaitForFences>(s.device_function(*device, "vkWaitForFences"));
  s.allocate =
      reinterpret_cast<PFN_vkAllocateMemory>(s.device_function(*device, "vkAllocateMemory"));
  s.compile = reinterpret_cast<PFN_vkCreateComputePipelines>(
      s.device_function(*device, "vkCreateComputePipelines"));
  s.create_module = reinterpret_cast<PFN_vkCreateShaderModule>(
      s.device_function(*device, "vkCreateShaderModule"));
  s.lost = false;
  return result;
}

template <typename Function>
PFN_vkVoidFunction untyped(Function function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

}  // namespace

extern "C" PFN_vkVoidFunction faults_device_function(VkDevice device, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetDeviceProcAddr") return untyped(faults_device_function);
  if (wanted == "vkQueueSubmit") return untyped(submit);
  if (wanted == "vkWaitForFences") return untyped(wait_for_fences);
  if (wanted == "vkAllocateMemory") return untyped(allocate);
  if (wanted == "vkCreateComputePipelines") return untyped(compile);
  if (wanted == "vkCreateShaderModule") return untyped(create_module);
  return state().device_function(device, name);
}

extern "C" PFN_vkVoidFunction faults_instance_function(VkInstance instance, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetInstanceProcAddr") return untyped(faults_instance_function);
  if (wanted == "vkCreateInstance") return untyped(create_instance);
  if (wanted == "vkCreateDevice") return untyped(create_device);
  if (wanted == "vkGetPhysicalDeviceProperties") return untyped(get_properties);
  if (wanted == "vkGetPhysicalDeviceProperties2") return untyped(get_properties2);
  return state().instance_function == nullptr ? nullptr : state().instance_function(instance, name);
}
