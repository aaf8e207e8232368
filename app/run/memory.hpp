// Refuses a problem that cannot fit, before anything is allocated for it.
#pragma once

#include <cstdint>

#include "onegpu/capabilities.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {

/// `besides` is in bytes. Throws Unsupported with the bytes needed and available.
void require_host_memory(const Operation& operation, double besides = 0);

/// The same for the device and the host. Returns the f32 elements that are left for scratch.
std::uint64_t require_memory(const Operation& operation, const DeviceInfo& device, double besides);

/// The bytes that a cold time may take for copies of the weights.
double room_for_copies(const DeviceInfo& device);

}  // namespace onegpu::app
