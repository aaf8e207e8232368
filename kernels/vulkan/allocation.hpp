// A Vulkan buffer with memory of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "vulkan/gpu.hpp"

namespace onegpu::vk {

enum class Residence { device, host };

class Allocation {
 public:
  Allocation(const Gpu& gpu, std::uint64_t bytes, Residence residence,
             VkBufferUsageFlags other_uses = 0);

  [[nodiscard]] VkBuffer buffer() const { return buffer_.get(); }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Of device memory; a multiple of 16.
  [[nodiscard]] VkDeviceAddress address() const { return address_; }
  /// Of host memory, which is coherent.
  [[nodiscard]] std::span<std::byte> bytes() const { return {mapped_, size_}; }

 private:
  std::uint64_t size_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  VkDeviceAddress address_ = 0;
  std::byte* mapped_ = nullptr;
};

}  // namespace onegpu::vk
