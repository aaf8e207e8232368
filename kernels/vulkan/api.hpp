// Vulkan's types and habits, and its results turned into the library's errors.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onegpu/error.hpp"

namespace onegpu::vk {

inline void check(VkResult result, const std::string& action) {
  if (result >= VK_SUCCESS) return;
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      throw OutOfMemory("out of host memory while " + action);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      throw OutOfMemory("out of device memory while " + action);
    case VK_ERROR_DEVICE_LOST:
      throw DeviceLost("the device was lost while " + action);
    default:
      throw Error("the driver returned VkResult " + std::to_string(result) + " while " + action);
  }
}

/// Vulkan's way to list things: ask for the count, then for the items. `blank` carries the sType.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> enumerate(const Item& blank, Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count, blank);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

inline bool lists(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
  return std::ranges::any_of(extensions,
                             [&](const auto& listed) { return listed.extensionName == name; });
}

/// Puts `link` into the pNext chain of `head`.
template <typename Head, typename Link>
void chain(Head& head, Link& link) {
  link.pNext = const_cast<void*>(head.pNext);  // NOLINT(*-const-cast): some pNext are const
  head.pNext = &link;
}

/// Owns one object of a device.
template <typename Handle>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned(VkDevice device, Destroy destroy) : device_(device), destroy_(destroy) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE) destroy_(device_, handle_, nullptr);
  }

  /// Where a vkCreate function puts the handle.
  Handle* out() { return &handle_; }
  [[nodiscard]] Handle get() const { return handle_; }

 private:
  VkDevice device_;
  Destroy destroy_;
  Handle handle_ = VK_NULL_HANDLE;
};

}  // namespace onegpu::vk
