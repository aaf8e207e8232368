// y = activation(x * w + bias + residual): 2-D forward convolution, NCHW by OIHW, not flipped.
#pragma once

#include <cstdint>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"
#include "onegpu/types.hpp"

namespace onegpu {

enum class AutoPad { none, same_upper, same_lower, valid };

/// All tensors are dense and of type `dtype`; sums are f32. Offsets count elements.
struct ConvProblem {
  std::uint64_t batch = 1;
  std::uint64_t in_channels = 0, height = 0, width = 0, out_channels = 0;
  std::uint64_t kernel_h = 0, kernel_w = 0;
  std::uint64_t stride_h = 1, stride_w = 1;
  std::uint64_t dilation_h = 1, dilation_w = 1;
  std::uint64_t pad_top = 0, pad_left = 0, pad_bottom = 0, pad_right = 0;
  AutoPad auto_pad = AutoPad::none;  ///< Refused together with a pad.
  std::uint64_t groups = 1;
  DType dtype = DType::f32;
  bool bias = false;      ///< One value an output channel.
  bool residual = false;  ///< A tensor of the output's shape.
  Activation activation;
  std::uint64_t offset_x = 0, offset_w = 0, offset_y = 0, offset_bias = 0, offset_residual = 0;

  bool operator==(const ConvProblem&) const = default;
};

/// The problem with auto_pad turned into pads. Throws InvalidArgument.
ConvProblem resolve(const ConvProblem& problem);

struct ImageSize {
  std::uint64_t height = 0, width = 0;
};

/// Throws InvalidArgument.
ImageSize output_size(const ConvProblem& problem);

/// Its operands are x, w, y, bias and residual. Throws InvalidArgument or Unsupported.
Plan plan(const ConvProblem& problem, const Capabilities& device,
          const KernelOptions& options = {});

std::vector<VariantInfo> conv_variants(const Capabilities& device);

}  // namespace onegpu
