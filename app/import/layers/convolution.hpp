// From another tool's convolution, of one to three axes, to a case.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "import/layers/product.hpp"
#include "onegpu/conv.hpp"

namespace onegpu::app {

/// One axis of the image. The defaults are those of an axis that is not there.
struct ConvAxis {
  std::uint64_t input = 1, kernel = 1, stride = 1, dilation = 1;
  std::uint64_t pad_before = 0, pad_after = 0, output_pad = 0;
};

/// The outermost comes first. A 1-D convolution becomes one of an image with one row. `auto_pad`
/// stands for the pads, unless it is empty. Throws CannotRun.
void set_axes(std::span<const ConvAxis> axes, ImportedRow& row, std::string_view auto_pad = {});

struct ConvForm {
  ConvDirection direction = ConvDirection::forward;
  bool transposed = false;
  bool channels_last = false;
  bool bias = false;  ///< The layer has one. Only its forward pass adds it.
};

void set_form(const ConvForm& form, ImportedRow& row);

/// A convolution as frameworks describe it, by the shapes of its tensors.
struct ConvLayer {
  Sizes input;  ///< Batch, channels, then the image's axes.
  /// Output channels, input channels of a group, then the kernel's axes. If it is transposed, input
  /// channels and output channels of a group.
  Sizes weights;
  /// Each has a value for every axis of the image, one for them all, or none for the default.
  Sizes strides, dilations, pads_before, pads_after, output_pads;
  std::string_view auto_pad;
  std::uint64_t groups = 1;
  ConvForm form;
};

/// Sets all but the types. Throws CannotRun and InputError.
void set_convolution(const ConvLayer& layer, ImportedRow& row);

}  // namespace onegpu::app
