// The embedded SPIR-V modules, made ready for a device.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "vulkan/adapter.hpp"

namespace onegpu::vk {

/// The module with the strictest float controls that the device has. A module may only declare
/// those, and patching it spares a compiled copy for each combination.
std::vector<std::uint32_t> module_for(std::string_view name, const Adapter& adapter);

}  // namespace onegpu::vk
