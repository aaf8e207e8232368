#include "vulkan/gpu.hpp"

#include <algorithm>
#include <string>
#include <tuple>

namespace onegpu::vk {
namespace {

Adapter choose(const std::vector<Adapter>& adapters, const DeviceOptions& options) {
  if (options.index && *options.index >= adapters.size()) {
    throw NoDevice("there is no device " + std::to_string(*options.index) + "; the last is " +
                   std::to_string(adapters.size() - 1));
  }
  const auto rank = [](const Adapter& adapter) {
    const DeviceInfo& info = adapter.info;
    return std::tuple(!info.unusable_reason.empty(), info.type,
                      info.capabilities.matrix_shapes.empty());
  };
  Adapter chosen = options.index ? adapters[*options.index] : std::ranges::min(adapters, {}, rank);
  if (!chosen.info.unusable_reason.empty()) {
    throw NoDevice(chosen.info.name + " cannot be used: " + chosen.info.unusable_reason);
  }
  if (options.restrict_capabilities) options.restrict_capabilities(chosen.info.capabilities);
  return chosen;
}

}  // namespace

Gpu::Gpu(const DeviceOptions& options)
    : instance_(options.on_validation_message),
      adapter_(choose(find_adapters(instance_), options)),
      device_(open_device(adapter_)) {
  volkLoadDeviceTable(&api_, device_);
  api_.vkGetDeviceQueue(device_, adapter_.queue_family, 0, &queue_);
}

Gpu::~Gpu() { api_.vkDestroyDevice(device_, nullptr); }

}  // namespace onegpu::vk
