// What any engine has before it meets the library: a device, buffers and command buffers, made with
// the Vulkan loader that the program links.
#pragma once

#include <vulkan/vulkan.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace engine {

inline void check(VkResult result) {
  if (result < VK_SUCCESS) throw std::runtime_error("VkResult " + std::to_string(result));
}

/// With its first physical device.
struct Instance {
  explicit Instance(std::uint32_t version = VK_API_VERSION_1_3) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = version};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application};
    check(vkCreateInstance(&info, nullptr, &handle));
    std::uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(handle, &count, &physical_device));
  }
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() { vkDestroyInstance(handle, nullptr); }

  VkInstance handle = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
};

/// In memory that the host can see.
struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  VkDeviceSize size = 0;
  VkDeviceAddress address = 0;
  std::span<float> values;
};

/// It destroys all that it made. Its queue is of the first family, which computes on most devices.
class Device {
 public:
  Device(const Instance& instance, const void* features, std::span<const char* const> extensions)
      : info_{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
              .pNext = features,
              .queueCreateInfoCount = 1,
              .pQueueCreateInfos = &queue_info_,
              .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
              .ppEnabledExtensionNames = extensions.data()} {
    check(vkCreateDevice(instance.physical_device, &info_, nullptr, &handle_));
    vkGetDeviceQueue(handle_, 0, 0, &queue_);
    vkGetPhysicalDeviceMemoryProperties(instance.physical_device, &memory_);
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    for (const auto& destroy : destructors_) destroy();
    vkDestroyDevice(handle_, nullptr);
  }

  [[nodiscard]] VkDevice handle() const { return handle_; }
  [[nodiscard]] const VkDeviceCreateInfo& created_with() const { return info_; }

  /// Calls a vkCreate or vkAllocate function, and its counterpart at the end.
  template <typename Info, typename Handle, typename Destroy>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              Destroy destroy, const Info& info) {
    Handle made = VK_NULL_HANDLE;
    check(create(handle_, &info, nullptr, &made));
    destructors_.emplace_front([=, this] { destroy(handle_, made, nullptr); });
    return made;
  }

  Buffer allocate(VkDeviceSize bytes) {
    Buffer buffer{.size = bytes};
    buffer.handle = make(
        vkCreateBuffer, vkDestroyBuffer,
        {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
         .size = bytes,
         .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(handle_, buffer.handle, &needs);
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkDeviceMemory memory = make(vkAllocateMemory, vkFreeMemory,
                                 {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .pNext = &flags,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = host_memory_type(needs.memoryTypeBits)});
    check(vkBindBufferMemory(handle_, buffer.handle, memory, 0));
    void* mapped = nullptr;
    check(vkMapMemory(handle_, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    buffer.values = {static_cast<float*>(mapped), bytes / sizeof(float)};
    const VkBufferDeviceAddressInfo query{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = buffer.handle};
    buffer.address = vkGetBufferDeviceAddress(handle_, &query);
    return buffer;
  }

  Buffer upload(const std::vector<float>& values) {
    const Buffer buffer = allocate(values.size() * sizeof(float));
    std::ranges::copy(values, buffer.values.begin());
    return buffer;
  }

  /// Each has a pool of its own, so that threads can record at once.
  VkCommandBuffer begin_commands() {
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = make(vkCreateCommandPool, vkDestroyCommandPool,
                            {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                             .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT}),
        .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(handle_, &info, &commands));
    begin_again(commands);
    return commands;
  }

  static void begin_again(VkCommandBuffer commands) {
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin));
  }

  /// What shaders wrote so far can be read and overwritten by later shaders, and read by the host.
  static void barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                 .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                 .dstAccessMask = VK_ACCESS_SHADER_READ_BIT |
                                                  VK_ACCESS_SHADER_WRITE_BIT |
                                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &memory, 0, nullptr, 0, nullptr);
  }

  void run(VkCommandBuffer commands) {
    barrier(commands);
    check(vkEndCommandBuffer(commands));
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue_));
  }

 private:
  [[nodiscard]] std::uint32_t host_memory_type(std::uint32_t allowed) const {
    constexpr VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    for (std::uint32_t i = 0; i < memory_.memoryTypeCount; ++i) {
      if ((allowed >> i & 1) != 0 && (memory_.memoryTypes[i].propertyFlags & wanted) == wanted) {
        return i;
      }
    }
    throw std::runtime_error("no memory that the host can see");
  }

  float priority_ = 1;
  VkDeviceQueueCreateInfo queue_info_{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority_};
  VkDeviceCreateInfo info_;
  VkDevice handle_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkPhysicalDeviceMemoryProperties memory_{};
  std::deque<std::function<void()>> destructors_;
};

}  // namespace engine
