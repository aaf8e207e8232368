// y = activation(x * w + bias + residual): 2-D forward convolution, NCHW by OIHW, not flipped.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"
#include "onegpu/types.hpp"

namespace onegpu {

enum class AutoPad { none, same_upper, same_lower, valid };

/// All tensors are dense and of a floating-point type; sums are f32. Offsets count elements.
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
  /// Each is `dtype` unless it is given. The bias and the residual have y's type.
  std::optional<DType> dtype_x, dtype_w, dtype_y;
  Narrowing narrow_to = Narrowing::none;
  DType accumulate = DType::f32;  ///< f16 lets a fast kernel keep its sums in f16.

  [[nodiscard]] DType type_x() const { return dtype_x.value_or(dtype); }
  [[nodiscard]] DType type_w() const { return dtype_w.value_or(dtype); }
  [[nodiscard]] DType type_y() const { return dtype_y.value_or(dtype); }

  bool operator==(const ConvProblem&) const = default;
};

/// The problem with auto_pad turned into pads. Throws InvalidArgument.
ConvProblem resolve(const ConvProblem& problem);

struct ImageSize {
  std::uint64_t height = 0, width = 0;
};

/// Throws InvalidArgument.
ImageSize output_size(const ConvProblem& problem);

/// Its operands are x, w, y, bias and residual; then `prepared` if the options say so.
/// Throws InvalidArgument or Unsupported.
Plan plan(const ConvProblem& problem, const Capabilities& device,
          const KernelOptions& options = {});

std::vector<VariantInfo> conv_variants(const Capabilities& device);

/// The variants that take the problem on a device that has all they need. Throws InvalidArgument.
std::vector<std::string> variants_taking(const ConvProblem& problem, const KernelOptions& options);

}  // namespace onegpu
