// What a user's SPIR-V module says about how it is to be dispatched.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace onegpu::app {

/// The specialization constants by which a shader says that a workgroup makes more outputs than it
/// has invocations: this one for the columns, and the next for the rows.
inline constexpr std::uint32_t tile_constant_id = 100;

struct SpirvModule {
  std::vector<std::uint32_t> code;
  std::array<std::uint64_t, 3> workgroup{};  ///< Its invocations along x, y and z.
  std::array<std::uint64_t, 3> tile{};       ///< The outputs that it makes along them.
};

/// Throws InputError unless the bytes are a whole compute shader that binds nothing but storage
/// buffers 0 to `bindings` - 1 of set 0.
SpirvModule parse_spirv(std::string_view bytes, std::size_t bindings);

}  // namespace onegpu::app
