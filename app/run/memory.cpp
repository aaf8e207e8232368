#include "run/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "onegpu/error.hpp"
#include "platform/host.hpp"
#include "run/device_tensor.hpp"

namespace onegpu::app {
namespace {

/// The inputs, the output, and the marks of a diagnosis.
double host_bytes(const Operation& operation) {
  double total = operation.output().bytes() + static_cast<double>(operation.output().layout.size());
  for (const Tensor& input : operation.inputs()) total += input.read ? input.bytes() : 0;
  return total;
}

bool shares_memory(const DeviceInfo& device) {
  return device.type == DeviceType::cpu || device.type == DeviceType::integrated;
}

void require(std::string_view what, double needed, std::string_view where, double available) {
  if (needed <= available) return;
  throw Unsupported(fmt::format(
      "too big: {} needs {:.0f} bytes ({:.4g} GiB) {}, and {:.0f} ({:.4g} GiB) are available", what,
      needed, needed / 0x1p30, where, available, available / 0x1p30));
}

}  // namespace

void require_host_memory(const Operation& operation, double besides) {
  require("the problem", host_bytes(operation) + besides, "of host memory", available_host_bytes());
}

std::uint64_t require_memory(const Operation& operation, const DeviceInfo& device, double besides) {
  const auto largest_buffer = static_cast<double>(device.capabilities.max_buffer_bytes);
  const auto heap = static_cast<double>(device.memory_bytes);
  double total = besides;
  for (const Tensor& tensor : tensors_of(operation)) {
    require(tensor.name, guarded_bytes(tensor), "in one buffer", largest_buffer);
    total += guarded_bytes(tensor);
  }
  require("the problem", total, "of device memory", heap);
  require_host_memory(operation, shares_memory(device) ? total : 0);
  constexpr double for_guards = 0x1p20;
  return static_cast<std::uint64_t>(
             std::max(0.0, std::min(largest_buffer, (heap - total) / 2) - for_guards)) /
         sizeof(float);
}

double room_for_copies(const DeviceInfo& device) {
  const auto heap = static_cast<double>(device.memory_bytes);
  return (shares_memory(device) ? std::min(heap, available_host_bytes()) : heap) / 4;
}

}  // namespace onegpu::app
