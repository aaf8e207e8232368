// A Vulkan instance, with the validation layer if asked for.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "vulkan/functions.hpp"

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
  [[nodiscard]] const InstanceFunctions& api() const { return api_; }

 private:
  MessageHandler on_message_;
  InstanceFunctions api_;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

}  // namespace onegpu::vk
