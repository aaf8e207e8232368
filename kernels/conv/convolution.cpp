#include "conv/convolution.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace onegpu::planning {
namespace {

/// The places in Plan::operands.
enum OperandIndex : std::uint32_t { x_index, w_index, y_index, bias_index, residual_index };

/// Coordinates outside an image wrap around, and must not come back into it.
constexpr std::uint64_t farthest = std::uint64_t{1} << 30;

Tensor x_of(const ConvProblem& p) {
  return {{x_index, bytes_of(p.type_x(), p.offset_x)},
          p.type_x(),
          p.in_channels,
          p.depth.value_or(1) * p.height * p.width};
}

Tensor y_of(const ConvProblem& p) {
  const ImageSize out = output_size(p);
  return {{y_index, bytes_of(p.type_y(), p.offset_y)},
          p.type_y(),
          p.out_channels,
          output_depth(p) * out.height * out.width};
}

Tensor w_of(const ConvProblem& p) {
  return {{w_index, bytes_of(p.type_w(), p.offset_w)},
          p.type_w(),
          (p.transposed ? p.out_channels : p.in_channels) / p.groups,
          p.kernel_d * p.kernel_h * p.kernel_w};
}

/// An axis as the problem has it.
struct GivenAxis {
  const char* name;
  std::uint64_t x, y, kernel, stride, dilation, before, after;
};

WindowAxis window_axis(const GivenAxis& given, bool transposed) {
  const std::uint64_t large = transposed ? given.y : given.x;
  const std::uint64_t padded = given.before + large + given.after;
  require_within(std::string("the padded ") + given.name, padded, farthest);
  // A stride beyond the padded image is as good as any other such, and one tap has no dilation.
  return {.size = large,
          .kernel = given.kernel,
          .stride = std::min(given.stride, padded),
          .dilation = given.kernel > 1 ? given.dilation : 1,
          .pad = static_cast<std::int64_t>(given.before),
          .windows = transposed ? given.x : given.y};
}

WindowAxes window_axes(const ConvProblem& p) {
  const ImageSize out = output_size(p);
  return {window_axis({"width", p.width, out.width, p.kernel_w, p.stride_w, p.dilation_w,
                       p.pad_left, p.pad_right},
                      p.transposed),
          window_axis({"height", p.height, out.height, p.kernel_h, p.stride_h, p.dilation_h,
                       p.pad_top, p.pad_bottom},
                      p.transposed),
          window_axis({"depth", p.depth.value_or(1), output_depth(p), p.kernel_d, p.stride_d,
                       p.dilation_d, p.pad_front, p.pad_back},
                      p.transposed)};
}

Flow flow_of(const ConvProblem& p) {
  if (p.direction == ConvDirection::backward_weights) return Flow::weights;
  return (p.direction == ConvDirection::forward) != p.transposed ? Flow::gather : Flow::scatter;
}

Epilogue epilogue_of(const ConvProblem& p) {
  Epilogue epilogue{.bias_for = p.bias ? BiasFor::rows : BiasFor::none,
                    .bias = {bias_index, bytes_of(p.type_y(), p.offset_bias)},
                    .activation = p.activation};
  if (p.residual) epilogue.residual = {residual_index, bytes_of(p.type_y(), p.offset_residual)};
  return epilogue;
}

}  // namespace

Convolution convolution_of(const ConvProblem& p, const KernelOptions& options) {
  const Tensor x = x_of(p);
  const Tensor y = y_of(p);
  const Tensor w = w_of(p);
  const Tensor& small = p.transposed ? x : y;
  require_within("the size of one image of x, in bytes,", x.item_bytes(), max_indexed_bytes);
  require_within("the size of one image of y, in bytes,", y.item_bytes(), max_indexed_bytes);
  require_within("the size of w, in bytes,", small.channels * w.item_bytes(), max_indexed_bytes);
  return {.flow = flow_of(p),
          .large = p.transposed ? y : x,
          .small = small,
          .weights = w,
          .axes = window_axes(p),
          .images = p.batch,
          .groups = p.groups,
          .channels_last = p.layout == ConvLayout::nhwc,
          .epilogue = epilogue_of(p),
          .narrow_to = p.narrow_to,
          .constant_weights = options.prepared,
          .textbook_order = options.mode == Mode::deterministic};
}

std::vector<Operand> operands_of(const ConvProblem& p) {
  const auto operand = [](const char* name, const Tensor& tensor, std::uint64_t items) {
    return Operand{name, tensor.address.offset,
                   tensor.address.offset + items * tensor.item_bytes()};
  };
  const auto like_y = [&](const char* name, std::uint64_t offset, std::uint64_t count) {
    return Operand{name, bytes_of(p.type_y(), offset), bytes_of(p.type_y(), offset + count)};
  };
  const Tensor y = y_of(p);
  std::vector operands{operand("x", x_of(p), p.batch),
                       operand("w", w_of(p), p.transposed ? p.in_channels : p.out_channels),
                       operand("y", y, p.batch),
                       like_y("bias", p.offset_bias, p.bias ? p.out_channels : 0),
                       like_y("residual", p.offset_residual, p.residual ? p.batch * y.item() : 0)};
  if (p.direction == ConvDirection::forward) {
    operands[y_index].written = true;
    return operands;
  }
  Operand& gradient = operands[p.direction == ConvDirection::backward_data ? x_index : w_index];
  gradient.written = true;
  gradient.name.insert(0, "d");
  operands[y_index].name = "dy";
  return operands;
}

Convolution images_from(Convolution whole, std::uint64_t first, std::uint64_t count) {
  whole.images = count;
  whole.large.address.offset += first * whole.large.item_bytes();
  whole.small.address.offset += first * whole.small.item_bytes();
  if (whole.epilogue.residual) {
    whole.epilogue.residual->offset += first * whole.written().item_bytes();
  }
  return whole;
}

}  // namespace onegpu::planning
