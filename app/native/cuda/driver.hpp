// Finds and opens a CUDA device.
#pragma once

#include "native/driver.hpp"

namespace onegpu::app::cuda {

/// As open_driver().
std::unique_ptr<Driver> open(const DeviceInfo* same_as);

}  // namespace onegpu::app::cuda
