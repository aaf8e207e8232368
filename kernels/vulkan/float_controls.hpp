// Which floating-point modes a shader may declare. No Vulkan calls.
#pragma once

#include <cstdint>
#include <set>

#include "vulkan/api.hpp"

namespace onegpu::vk {

/// Of floating-point types, in bits.
using Widths = std::set<std::uint32_t>;

/// What a device offers of one mode, such as rounding to nearest even.
struct FloatControl {
  Widths offered;
  Widths computed;  ///< Those that the device has arithmetic for.
  VkShaderFloatControlsIndependence independence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;

  /// The widths that a shader must declare the mode for, to have it in `width`: some devices
  /// have one switch for several. Empty if it cannot have it.
  [[nodiscard]] Widths declarations_for(std::uint32_t width) const {
    Widths tied{width};
    if (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE) tied = {16, 32, 64};
    if (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY && width != 32) {
      tied = {16, 64};
    }
    Widths declared;
    for (const std::uint32_t other : tied) {
      if (offered.contains(other)) {
        declared.insert(other);
      } else if (other == width || computed.contains(other)) {
        return {};
      }
    }
    return declared;
  }

  [[nodiscard]] bool serves(std::uint32_t width) const { return !declarations_for(width).empty(); }
};

struct FloatControls {
  FloatControl round_to_nearest, preserve_subnormals, preserve_inf_nan;
};

}  // namespace onegpu::vk
