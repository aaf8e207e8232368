// Every direction of a convolution, transposed or not, in one form. Windows lie on the large
// tensor, and each belongs to a pixel of the small one. The large one is x, or y if it is
// transposed. The weights are (channels of the small one, channels of the large one in a group,
// taps) either way.
#pragma once

#include <cstdint>
#include <vector>

#include "onegpu/conv.hpp"
#include "planning/windows.hpp"

namespace onegpu::planning {

/// Which tensor is made from the other two.
enum class Flow {
  gather,   ///< The small one.
  scatter,  ///< The large one.
  weights,
};

/// Items of one size, one after another: images, or the weights of a channel of the small tensor.
struct Tensor {
  Address address;
  DType type = DType::f32;
  std::uint64_t channels = 0, pixels = 0;  ///< Of one item.

  [[nodiscard]] std::uint64_t item() const { return channels * pixels; }
  [[nodiscard]] std::uint64_t item_bytes() const { return bytes_of(type, item()); }
};

struct Convolution {
  Flow flow = Flow::gather;
  Tensor large, small, weights;
  WindowAxes axes;
  std::uint64_t images = 1, groups = 1;
  bool channels_last = false;
  Epilogue epilogue;
  Narrowing narrow_to = Narrowing::none;
  bool constant_weights = false;
  bool textbook_order = false;  ///< Each sum must take one channel after another.

  [[nodiscard]] const Tensor& written() const {
    return flow == Flow::gather ? small : flow == Flow::scatter ? large : weights;
  }
};

/// Of a resolved problem. Throws Unsupported if shaders cannot index one of its images.
Convolution convolution_of(const ConvProblem& problem, const KernelOptions& options);
std::vector<Operand> operands_of(const ConvProblem& problem);

/// The same convolution of `count` images from `first` on.
Convolution images_from(Convolution whole, std::uint64_t first, std::uint64_t count);

}  // namespace onegpu::planning
