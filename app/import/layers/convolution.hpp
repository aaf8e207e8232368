// From a framework's convolution, along any number of axes, to ours.
#pragma once

#include <cstdint>
#include <string_view>

#include "import/layers/product.hpp"

namespace onegpu::app {

struct ConvLayer {
  Sizes input;    ///< Batch, channels, then the image's axes.
  Sizes weights;  ///< Output channels, input channels of a group, then the kernel's axes.
  /// Each has a value for every axis of the image, one for them all, or none for the default.
  Sizes strides, dilations, pads_before, pads_after;
  std::string_view auto_pad;  ///< In place of the pads, unless empty.
  std::uint64_t groups = 1;
  bool bias = false;
  bool transposed = false;
  bool channels_last = false;
};

/// Sets all but the types. Throws CannotRun and InputError.
void set_convolution(const ConvLayer& layer, ImportedRow& row);

}  // namespace onegpu::app
