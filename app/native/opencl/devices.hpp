// Finds the OpenCL device that a run is about.
#pragma once

#include "native/opencl/api.hpp"

namespace onegpu::app::opencl {

struct FoundDevice {
  Handle platform = nullptr, device = nullptr;
  DeviceInfo info;
};

/// Without `same_as`, the first GPU, or else the first device. Throws Unsupported.
FoundDevice choose_device(const Functions& cl, const DeviceInfo* same_as);

bool has_extension(const Functions& cl, Handle device, std::string_view extension);

}  // namespace onegpu::app::opencl
