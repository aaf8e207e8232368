// y = activation(x * w + bias + residual): a 2-D or 3-D convolution, not flipped, or its gradients.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"
#include "onegpu/types.hpp"

namespace onegpu {

enum class AutoPad { none, same_upper, same_lower, valid };

/// With nhwc, every tensor's second axis is stored last, so the weights are OHWI.
enum class ConvLayout { nchw, nhwc };

/// A gradient takes the place, the type and the offset of the tensor that it belongs to.
enum class ConvDirection {
  forward,           ///< Reads x and w, and writes y.
  backward_data,     ///< Reads dy and w, and writes dx.
  backward_weights,  ///< Reads x and dy, and writes dw.
};

inline constexpr std::array<std::string_view, 2> conv_layout_names{"nchw", "nhwc"};
inline constexpr std::array<std::string_view, 3> conv_direction_names{"forward", "backward-data",
                                                                      "backward-weights"};

constexpr std::string_view name(ConvLayout layout) {
  return conv_layout_names.at(static_cast<size_t>(layout));
}
constexpr std::string_view name(ConvDirection direction) {
  return conv_direction_names.at(static_cast<size_t>(direction));
}

/// The fields describe the forward problem, whatever the direction.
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
  ConvLayout layout = ConvLayout::nchw;
  ConvDirection direction =
      ConvDirection::forward;  ///< Only forward has a bias, residual or activation.
  /// Each input is spread over a window of the output, whose edges the pads then cut off.
  /// The weights are (in_channels, out_channels / groups, kernel_h, kernel_w).
  bool transposed = false;
  /// Lengthens a transposed output at its far end, by less than the stride or the dilation.
  std::uint64_t output_pad_h = 0, output_pad_w = 0, output_pad_d = 0;
  /// Makes the problem 3-D: x, w and y have one more axis, before the height.
  std::optional<std::uint64_t> depth;
  std::uint64_t kernel_d = 1, stride_d = 1, dilation_d = 1, pad_front = 0, pad_back = 0;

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

/// Of y. These two throw InvalidArgument.
ImageSize output_size(const ConvProblem& problem);
std::uint64_t output_depth(const ConvProblem& problem);  ///< 1 for a 2-D problem.

/// Its operands are x, w, y, bias and residual; then `prepared` if the options say so. A gradient
/// is named dx, dw or dy. Throws InvalidArgument or Unsupported.
Plan plan(const ConvProblem& problem, const Capabilities& device,
          const KernelOptions& options = {});

std::vector<VariantInfo> conv_variants(const Capabilities& device);

/// The variants that take the problem on a device that has all they need. Throws InvalidArgument.
std::vector<std::string> variants_taking(const ConvProblem& problem, const KernelOptions& options);

}  // namespace onegpu
