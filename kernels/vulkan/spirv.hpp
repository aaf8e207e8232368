// The embedded SPIR-V modules.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "vulkan/adapter.hpp"

namespace onegpu::vk {

struct Module {
  std::string_view name;
  std::span<const std::uint32_t> code;
};

/// Defined in a file that the build generates.
std::span<const Module> embedded_modules();

/// The module with the strictest float controls that the device has. A module may only declare
/// those, and patching it spares a compiled copy for each combination.
std::vector<std::uint32_t> module_for(std::string_view name, const Adapter& adapter);

}  // namespace onegpu::vk
