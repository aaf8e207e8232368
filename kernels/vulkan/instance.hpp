// A Vulkan instance, with the validation layer if asked for.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "vulkan/api.hpp"

namespace onegpu::vk {

class Instance {
 public:
  using MessageHandler = std::function<void(const std::string&)>;

  /// Throws NoDevice without a loader or driver, and Unsupported if the layer does not load.
  explicit Instance(MessageHandler on_validation_message = {});
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  /// Throws NoDevice if there is none.
  [[nodiscard]] std::vector<VkPhysicalDevice> devices() const;

  /// For entry points that volk is too old to know, or that belong to this instance alone.
  template <typename Function>
  [[nodiscard]] Function function(const char* name) const {
    return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance_, name));
  }

 private:
  MessageHandler on_message_;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

bool lists(const std::vector<VkExtensionProperties>& extensions, std::string_view name);

}  // namespace onegpu::vk
