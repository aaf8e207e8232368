// The kernels' code, which the build compresses into the library: see cmake/Modules.cmake.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace onegpu::vk {

struct PackedModule {
  std::string_view name;
  std::size_t unpacked_bytes;
  std::string_view xz;
};

/// Defined in a file that the build generates.
std::span<const PackedModule> packed_modules();

/// Unpacked when it is first asked for, and then kept. A zero byte follows it, for those that are
/// text. Throws Unsupported if this build has no such module.
std::string_view module_bytes(std::string_view name);

/// The same, for one that is SPIR-V.
std::span<const std::uint32_t> module_words(std::string_view name);

}  // namespace onegpu::vk
