// Finds and opens an OpenCL device.
#pragma once

#include "native/driver.hpp"

namespace onegpu::app::opencl {

/// As open_driver().
std::unique_ptr<Driver> open(const DeviceInfo* same_as);

}  // namespace onegpu::app::opencl
