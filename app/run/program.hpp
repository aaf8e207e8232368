// What runs on the device for a case: one of the library's kernels, or a user's own.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "accelerator/accelerator.hpp"
#include "onegpu/device.hpp"
#include "onegpu/resources.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {

/// By the names of the tensors.
using Slices = std::map<std::string, MemorySlice, std::less<>>;

struct Call {
  std::string variant;
  std::uint64_t scratch = 0;  ///< In f32 elements.
  std::function<void(Commands&, const Slices&, const std::optional<MemorySlice>& scratch)> record;
  /// The size of the tensor `prepared`, if there is one, and what is done once with new inputs.
  std::uint64_t prepared_bytes = 0;
  std::function<void(Commands&, const Slices&)> record_preparation;
  std::string note;     ///< To show with the result.
  Resources resources;  ///< Of CUDA or OpenCL kernels.
  /// Gives what undoes all that calls have left outside the buffers, or nothing if they left none.
  std::function<std::function<void(Commands&)>()> restoration;
};

/// Makes the call for an operation, and for its plain() with the same kernel. Throws Unsupported.
using Program = std::function<Call(const Operation&)>;

/// It passes over kernels that spill, as the library does, but never over one that is wrong.
Program library_program(const Device& device, const Operation& operation, KernelOptions how);

}  // namespace onegpu::app
