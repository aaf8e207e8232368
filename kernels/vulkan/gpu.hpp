// An open logical device with its queue.
#pragma once

#include "onegpu/device.hpp"
#include "vulkan/adapter.hpp"
#include "vulkan/instance.hpp"

namespace onegpu::vk {

class Gpu {
 public:
  explicit Gpu(const DeviceOptions& options);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  [[nodiscard]] const Adapter& adapter() const { return adapter_; }
  [[nodiscard]] const DeviceInfo& info() const { return adapter_.info; }
  [[nodiscard]] const VolkDeviceTable& api() const { return api_; }
  [[nodiscard]] VkDevice device() const { return device_; }
  [[nodiscard]] VkQueue queue() const { return queue_; }

 private:
  Instance instance_;
  Adapter adapter_;
  VkDevice device_;
  VolkDeviceTable api_{};
  VkQueue queue_ = VK_NULL_HANDLE;
};

}  // namespace onegpu::vk
