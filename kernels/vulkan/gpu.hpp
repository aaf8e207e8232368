// A logical device, whoever opened it. This owns nothing.
#pragma once

#include <utility>

#include "vulkan/adapter.hpp"
#include "vulkan/functions.hpp"
#include "vulkan/ptx.hpp"

namespace onegpu::vk {

class Gpu {
 public:
  Gpu(const InstanceFunctions& instance, Adapter adapter, VkDevice device)
      : adapter_(std::move(adapter)), api_{instance.vkGetDeviceProcAddr, device} {
    bool& hopper_ptx = adapter_.info.capabilities.hopper_ptx;
    hopper_ptx = hopper_ptx && compiles_hopper_ptx(api_);
  }

  [[nodiscard]] const Adapter& adapter() const { return adapter_; }
  [[nodiscard]] const DeviceInfo& info() const { return adapter_.info; }
  [[nodiscard]] const DeviceFunctions& api() const { return api_; }
  [[nodiscard]] VkDevice device() const { return api_.owner; }

 private:
  Adapter adapter_;
  DeviceFunctions api_;
};

}  // namespace onegpu::vk
