#include <algorithm>
#include <string>
#include <utility>

#include "core/rules.hpp"
#include "onegpu/conv.hpp"

namespace onegpu {
namespace {

/// One spatial axis of a problem.
struct Axis {
  Field input, kernel, stride, dilation, before, after, output_pad;
  bool transposed;

  /// From the first tap to the last.
  [[nodiscard]] std::uint64_t reach() const {
    return checked_product({dilation, {kernel.name, kernel.value - 1}}) + 1;
  }
  [[nodiscard]] std::uint64_t pads() const { return before.value + after.value; }
  /// Of a transposed output, before the pads are cut off.
  [[nodiscard]] std::uint64_t spread() const {
    return checked_product({stride, {input.name, input.value - 1}}) + reach() + output_pad.value;
  }
  [[nodiscard]] std::uint64_t output() const {
    return transposed ? spread() - pads() : (input.value + pads() - reach()) / stride.value + 1;
  }
};

Axis vertical(const ConvProblem& p) {
  return {{"height", p.height},
          {"kernel_h", p.kernel_h},
          {"stride_h", p.stride_h},
          {"dilation_h", p.dilation_h},
          {"pad_top", p.pad_top},
          {"pad_bottom", p.pad_bottom},
          {"output_pad_h", p.output_pad_h},
          p.transposed};
}

Axis horizontal(const ConvProblem& p) {
  return {{"width", p.width},
          {"kernel_w", p.kernel_w},
          {"stride_w", p.stride_w},
          {"dilation_w", p.dilation_w},
          {"pad_left", p.pad_left},
          {"pad_right", p.pad_right},
          {"output_pad_w", p.output_pad_w},
          p.transposed};
}

Axis inward(const ConvProblem& p) {
  return {{"depth", p.depth.value_or(1)},   {"kernel_d", p.kernel_d},
          {"stride_d", p.stride_d},         {"dilation_d", p.dilation_d},
          {"pad_front", p.pad_front},       {"pad_back", p.pad_back},
          {"output_pad_d", p.output_pad_d}, p.transposed};
}

void require_valid_pads(const Axis& axis, AutoPad auto_pad) {
  require_at_least(0, {axis.before, axis.after, axis.output_pad});
  for (const Field& pad : {axis.before, axis.after}) {
    if (pad.value != 0 && auto_pad != AutoPad::none) {
      refuse(pad, "pads cannot be given together with auto_pad");
    }
  }
  if (axis.output_pad.value != 0 && !axis.transposed) {
    refuse(axis.output_pad, "only a transposed convolution has an output pad");
  }
  if (axis.output_pad.value >= std::max(axis.stride.value, axis.dilation.value)) {
    refuse(axis.output_pad,
           std::string("must be less than ") + axis.stride.name + " or " + axis.dilation.name);
  }
}

/// What makes the output as long as the input, divided or multiplied by the stride.
std::uint64_t pads_for_same_size(const Axis& axis) {
  const std::uint64_t last_start = (axis.input.value - 1) / axis.stride.value * axis.stride.value;
  const auto [covered, wanted] =
      axis.transposed ? std::pair{axis.reach() + axis.output_pad.value, axis.stride.value}
                      : std::pair{last_start + axis.reach(), axis.input.value};
  return std::max(covered, wanted) - wanted;
}

void require_some_output(const Axis& axis) {
  if (axis.transposed && axis.pads() >= axis.spread()) {
    refuse(axis.before.value >= axis.after.value ? axis.before : axis.after,
           "the pads must leave some of the transposed output, whose " +
               std::string(axis.input.name) + " is " + std::to_string(axis.spread()));
  }
  const std::uint64_t padded = axis.input.value + axis.pads();
  if (!axis.transposed && axis.reach() > padded) {
    refuse(axis.kernel, "the kernel must fit in the padded input: it spans " +
                            std::to_string(axis.reach()) + " with " + axis.dilation.name + " " +
                            std::to_string(axis.dilation.value) + ", and the padded " +
                            axis.input.name + " is " + std::to_string(padded));
  }
}

Axis resolve_axis(Axis axis, AutoPad auto_pad) {
  require_at_least(1, {axis.input, axis.kernel, axis.stride, axis.dilation});
  require_valid_pads(axis, auto_pad);
  if (auto_pad == AutoPad::same_upper || auto_pad == AutoPad::same_lower) {
    const std::uint64_t total = pads_for_same_size(axis);
    axis.before.value = auto_pad == AutoPad::same_upper ? total / 2 : total - total / 2;
    axis.after.value = total - axis.before.value;
  }
  require_some_output(axis);
  return axis;
}

void require_unused(const Axis& axis) {
  const std::string rule = "only a 3-D problem has that axis, and no depth is given";
  for (const Field& step : {axis.kernel, axis.stride, axis.dilation}) {
    if (step.value != 1) refuse(step, rule);
  }
  for (const Field& pad : {axis.before, axis.after, axis.output_pad}) {
    if (pad.value != 0) refuse(pad, rule);
  }
}

void require_no_epilogue(const ConvProblem& p) {
  const std::string rule = std::string(name(p.direction)) + " is the gradient of the " +
                           "convolution alone, and has no bias, residual or activation";
  if (p.bias) refuse("bias", "on", rule);
  if (p.residual) refuse("residual", "on", rule);
  if (p.activation.kind != ActivationKind::none) {
    refuse("activation", name(p.activation.kind), rule);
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
  require_valid(p.activation);
  if (p.direction != ConvDirection::forward) require_no_epilogue(p);
  if (!p.depth) require_unused(inward(p));
  const Axis down = resolve_axis(vertical(p), p.auto_pad);
  const Axis across = resolve_axis(horizontal(p), p.auto_pad);
  const Axis deep = resolve_axis(inward(p), p.auto_pad);
  checked_product({batch, inputs, deep.input, down.input, across.input});
  checked_product({outputs, inputs, deep.kernel, down.kernel, across.kernel});
  checked_product({batch,
                   outputs,
                   {"output depth", deep.output()},
                   {"output height", down.output()},
                   {"output width", across.output()}});
  p.pad_top = down.before.value;
  p.pad_bottom = down.after.value;
  p.pad_left = across.before.value;
  p.pad_right = across.after.value;
  p.pad_front = deep.before.value;
  p.pad_back = deep.after.value;
  p.auto_pad = AutoPad::none;
  return p;
}

ImageSize output_size(const ConvProblem& problem) {
  const ConvProblem p = resolve(problem);
  return {vertical(p).output(), horizontal(p).output()};
}

std::uint64_t output_depth(const ConvProblem& problem) { return inward(resolve(problem)).output(); }

}  // namespace onegpu
