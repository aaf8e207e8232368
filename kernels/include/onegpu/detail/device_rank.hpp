// Which device is opened when none is named.
#pragma once

#include <tuple>

#include "onegpu/capabilities.hpp"

namespace onegpu {

/// The first device with the lowest rank is the best.
inline auto device_rank(const DeviceInfo& device) {
  return std::tuple(!device.unusable_reason.empty(), device.type,
                    device.capabilities.matrix_shapes.empty());
}

}  // namespace onegpu
