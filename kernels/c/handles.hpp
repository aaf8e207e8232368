// What the C interface's handles hold. Each has one form for a device of the library's own, and
// one for a caller's.
#pragma once

#include <list>
#include <memory>
#include <string>
#include <variant>

#include "onegpu/device.hpp"
#include "onegpu/onegpu.h"
#include "onegpu/vulkan.hpp"

namespace onegpu::c {

using AnyDevice = std::variant<Device, vulkan::Kernels>;
/// Handles of one device have the same.
using Owner = std::shared_ptr<const AnyDevice>;

template <typename Form, typename Forms>
auto& form(Forms& forms, const char* name, const char* wanted) {
  auto* const found = std::get_if<Form>(&forms);
  if (found == nullptr) throw InvalidArgument(name, std::string(name) + " must be " + wanted);
  return *found;
}

/// It points into itself, so it stays where it was made.
class Description {
 public:
  explicit Description(DeviceInfo device);
  Description(const Description&) = delete;
  Description& operator=(const Description&) = delete;

  [[nodiscard]] const onegpu_device_info& facts() const { return facts_; }

 private:
  DeviceInfo texts_;
  onegpu_device_info facts_{};
};

}  // namespace onegpu::c

struct onegpu_device {
  onegpu::c::Owner owner;
  std::unique_ptr<const onegpu::c::Description> description;
};

struct onegpu_device_list {
  std::list<onegpu::c::Description> devices;
};

struct onegpu_buffer {
  onegpu::c::Owner owner;
  std::variant<onegpu::Buffer, onegpu::vulkan::BufferView> memory;
};

struct onegpu_commands {
  onegpu::c::Owner owner;
  std::variant<onegpu::CommandList, VkCommandBuffer> list;
};

struct onegpu_call {
  onegpu::c::Owner owner;
  std::variant<onegpu::Compiled, onegpu::vulkan::Call> compiled;
};

struct onegpu_requirements {
  onegpu::vulkan::Requirements requirements;
};
