#include <algorithm>
#include <string>

#include "core/rules.hpp"
#include "onegpu/conv.hpp"

namespace onegpu {
namespace {

/// One spatial axis of a problem.
struct Axis {
  Field input, kernel, stride, dilation;
  std::uint64_t before, after;

  /// From the first tap to the last.
  [[nodiscard]] std::uint64_t reach() const {
    return checked_product({dilation, {kernel.name, kernel.value - 1}}) + 1;
  }
  [[nodiscard]] std::uint64_t padded() const { return before + input.value + after; }
  [[nodiscard]] std::uint64_t output() const { return (padded() - reach()) / stride.value + 1; }
};

Axis vertical(const ConvProblem& p) {
  return {{"height", p.height},
          {"kernel_h", p.kernel_h},
          {"stride_h", p.stride_h},
          {"dilation_h", p.dilation_h},
          p.pad_top,
          p.pad_bottom};
}

Axis horizontal(const ConvProblem& p) {
  return {{"width", p.width},
          {"kernel_w", p.kernel_w},
          {"stride_w", p.stride_w},
          {"dilation_w", p.dilation_w},
          p.pad_left,
          p.pad_right};
}

Axis resolve_axis(Axis axis, AutoPad auto_pad) {
  require_at_least(1, {axis.input, axis.kernel, axis.stride, axis.dilation});
  if (auto_pad == AutoPad::same_upper || auto_pad == AutoPad::same_lower) {
    const std::uint64_t last_start = (axis.input.value - 1) / axis.stride.value * axis.stride.value;
    const std::uint64_t total =
        std::max(last_start + axis.reach(), axis.input.value) - axis.input.value;
    axis.before = auto_pad == AutoPad::same_upper ? total / 2 : total - total / 2;
    axis.after = total - axis.before;
  }
  if (axis.reach() > axis.padded()) {
    refuse(axis.kernel, "the kernel must fit in the padded input: it spans " +
                            std::to_string(axis.reach()) + " with " + axis.dilation.name + " " +
                            std::to_string(axis.dilation.value) + ", and the padded " +
                            axis.input.name + " is " + std::to_string(axis.padded()));
  }
  return axis;
}

void require_valid_pads(const ConvProblem& p) {
  for (const Field& pad : {Field{"pad_top", p.pad_top}, Field{"pad_left", p.pad_left},
                           Field{"pad_bottom", p.pad_bottom}, Field{"pad_right", p.pad_right}}) {
    require_at_least(0, {pad});
    if (pad.value != 0 && p.auto_pad != AutoPad::none) {
      refuse(pad, "pads cannot be given together with auto_pad");
    }
  }
}

}  // namespace

ConvProblem resolve(const ConvProblem& problem) {
  ConvProblem p = problem;
  const Field batch{"batch", p.batch};
  const Field inputs{"in_channels", p.in_channels};
  const Field outputs{"out_channels", p.out_channels};
  require_at_least(1, {batch, inputs, outputs, {"groups", p.groups}});
  require_at_least(0, {{"offset_x", p.offset_x},
                       {"offset_w", p.offset_w},
                       {"offset_y", p.offset_y},
                       {"offset_bias", p.offset_bias},
                       {"offset_residual", p.offset_residual}});
  for (const Field& channels : {inputs, outputs}) {
    if (channels.value % p.groups != 0) {
      refuse(channels, "must be divisible by groups = " + std::to_string(p.groups));
    }
  }
  require_floating(p.dtype_x ? "dtype_x" : "dtype", p.type_x());
  require_floating(p.dtype_w ? "dtype_w" : "dtype", p.type_w());
  require_floating(p.dtype_y ? "dtype_y" : "dtype", p.type_y());
  require_valid_sums(p.accumulate);
  require_valid_pads(p);
  require_valid(p.activation);
  const Axis down = resolve_axis(vertical(p), p.auto_pad);
  const Axis across = resolve_axis(horizontal(p), p.auto_pad);
  checked_product({batch, inputs, down.input, across.input});
  checked_product({outputs, inputs, down.kernel, across.kernel});
  checked_product(
      {batch, outputs, {"output height", down.output()}, {"output width", across.output()}});
  p.pad_top = down.before;
  p.pad_bottom = down.after;
  p.pad_left = across.before;
  p.pad_right = across.after;
  p.auto_pad = AutoPad::none;
  return p;
}

ImageSize output_size(const ConvProblem& problem) {
  const ConvProblem p = resolve(problem);
  return {vertical(p).output(), horizontal(p).output()};
}

}  // namespace onegpu
