// A device that the library chose and opened itself, with its instance and its queue.
#pragma once

#include <vector>

#include "onegpu/device.hpp"
#include "vulkan/gpu.hpp"
#include "vulkan/instance.hpp"

namespace onegpu::vk {

std::vector<Adapter> find_adapters(const Instance& instance);

class OpenedGpu {
 public:
  /// Throws NoDevice.
  explicit OpenedGpu(const DeviceOptions& options);
  OpenedGpu(const OpenedGpu&) = delete;
  OpenedGpu& operator=(const OpenedGpu&) = delete;
  ~OpenedGpu();

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  [[nodiscard]] VkQueue queue() const { return queue_; }

 private:
  Instance instance_;
  Gpu gpu_;
  VkQueue queue_ = VK_NULL_HANDLE;
};

}  // namespace onegpu::vk
