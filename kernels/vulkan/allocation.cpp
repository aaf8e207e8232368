#include "vulkan/allocation.hpp"

#include <array>
#include <string>

#include "onegpu/detail/rounding.hpp"

namespace onegpu::vk {
namespace {

std::uint32_t memory_type(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowed,
                          Residence residence) {
  using Choices = std::array<VkMemoryPropertyFlags, 2>;
  constexpr VkMemoryPropertyFlags coherent =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const Choices choices = residence == Residence::host
                              ? Choices{coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, coherent}
                              : Choices{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  for (const VkMemoryPropertyFlags wanted : choices) {
    for (std::uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
      if (((allowed >> i) & 1) != 0 && (memory.memoryTypes[i].propertyFlags & wanted) == wanted) {
        return i;
      }
    }
  }
  throw Error("the driver offers no memory type for a buffer");
}

}  // namespace

Allocation::Allocation(const Gpu& gpu, std::uint64_t bytes, Residence residence,
                       VkBufferUsageFlags other_uses)
    : size_(bytes),
      memory_(gpu.device(), gpu.api().vkFreeMemory),
      buffer_(gpu.device(), gpu.api().vkDestroyBuffer) {
  const std::uint64_t limit = gpu.info().capabilities.max_buffer_bytes / 16 * 16;
  if (bytes > limit) {
    throw Unsupported("a buffer of " + std::to_string(bytes) + " bytes is needed, and the largest" +
                      " that this device allows has " + std::to_string(limit));
  }
  const DeviceFunctions& api = gpu.api();
  const bool on_device = residence == Residence::device;
  const std::string action = "allocating " + std::to_string(bytes) + " bytes";

  // Rounded up, because a 16-bit element may be reached through the word that holds it.
  VkBufferCreateInfo buffer{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = round_up(bytes, 16),
      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | other_uses};
  VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO};
  if (on_device) {
    buffer.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
  }
  check(api.vkCreateBuffer(gpu.device(), &buffer, nullptr, buffer_.out()), action);

  VkMemoryRequirements needs{};
  api.vkGetBufferMemoryRequirements(gpu.device(), buffer_.get(), &needs);
  const VkMemoryAllocateInfo memory{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .pNext = &flags,
      .allocationSize = needs.size,
      .memoryTypeIndex = memory_type(gpu.adapter().memory, needs.memoryTypeBits, residence)};
  check(api.vkAllocateMemory(gpu.device(), &memory, nullptr, memory_.out()), action);
  check(api.vkBindBufferMemory(gpu.device(), buffer_.get(), memory_.get(), 0), action);

  if (on_device) {
    const VkBufferDeviceAddressInfo where{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = buffer_.get()};
    address_ = api.vkGetBufferDeviceAddress(gpu.device(), &where);
    if (address_ % 16 != 0) throw Unsupported("the driver does not align buffers to 16 bytes");
  } else {
    void* mapped = nullptr;
    check(api.vkMapMemory(gpu.device(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped), action);
    mapped_ = static_cast<std::byte*>(mapped);
  }
}

}  // namespace onegpu::vk
