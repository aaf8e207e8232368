// A compute shader of the caller's own, to run and time in a command list beside the kernels.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "onegpu/device.hpp"

namespace onegpu {

class Shader {
 public:
  /// The entry point is `main`. Binding i of set 0 is a storage buffer: `buffers[i]`, from its
  /// byte_offset, which must be a multiple of 256, to its end. The module must be valid SPIR-V.
  /// Throws InvalidArgument or Unsupported.
  Shader(const Device& device, std::span<const std::uint32_t> spirv,
         std::span<const BufferSlice> buffers);

  /// Records one dispatch, with up to 32 words of push constants. Throws Unsupported for more
  /// workgroups than the device allows.
  void dispatch(CommandList& commands, const std::array<std::uint64_t, 3>& workgroups,
                std::span<const std::uint32_t> push_constants) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace onegpu
