// The library's Vulkan device as an accelerator.
#pragma once

#include <utility>

#include "accelerator/accelerator.hpp"
#include "onegpu/device.hpp"

namespace onegpu::app {

class VulkanAccelerator final : public Accelerator {
 public:
  explicit VulkanAccelerator(Device device) : device_(std::move(device)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return device_.info(); }
  [[nodiscard]] std::shared_ptr<Commands> commands() const override;
  [[nodiscard]] std::shared_ptr<const Memory> allocate(std::uint64_t bytes) const override;

 private:
  Device device_;
};

std::shared_ptr<Commands> as_commands(CommandList list);

/// What is behind the commands and the memory of a VulkanAccelerator.
CommandList& vulkan(Commands& commands);
BufferSlice vulkan(const MemorySlice& slice);

}  // namespace onegpu::app
