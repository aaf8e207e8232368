#include "import/layers/convolution.hpp"

#include <fmt/format.h>

#include <span>

namespace onegpu::app {
namespace {

constexpr std::size_t axes_before_image = 2;

void check_supported(const ConvLayer& layer) {
  const std::size_t rank = layer.input.size();
  if (rank <= axes_before_image || layer.weights.size() != rank) {
    throw InputError(fmt::format("an input of {} and weights of {} make no convolution",
                                 fmt::join(layer.input, "x"), fmt::join(layer.weights, "x")));
  }
  if (layer.transposed) throw CannotRun("transposed convolution is not supported");
  if (rank > axes_before_image + 2) {
    throw CannotRun(fmt::format("{}-D convolution is not supported", rank - axes_before_image));
  }
  if (layer.channels_last) throw CannotRun("the channels-last layout is not supported, only NCHW");
  if (checked_product(layer.weights[1], layer.groups) != layer.input[1]) {
    throw InputError(
        fmt::format("the input has {} channels, but the weights {} in each of {} groups",
                    layer.input[1], layer.weights[1], layer.groups));
  }
}

}  // namespace

void set_convolution(const ConvLayer& layer, ImportedRow& row) {
  check_supported(layer);
  const std::size_t axes = layer.input.size() - axes_before_image;
  // A 1-D convolution is one of an image with one row.
  const auto set = [&](std::string_view down, std::string_view across,
                       std::span<const std::uint64_t> values, std::uint64_t usual) {
    if (values.size() > axes) throw InputError(fmt::format("{} has too many values", across));
    row.set(down, values.empty() || axes == 1 ? usual : values.front());
    row.set(across, values.empty() ? usual : values.back());
  };
  row.set("batch", layer.input[0]);
  row.set("in_channels", layer.input[1]);
  row.set("out_channels", layer.weights[0]);
  row.set("groups", layer.groups);
  set("height", "width", std::span(layer.input).last(axes), 1);
  set("kernel_h", "kernel_w", std::span(layer.weights).last(axes), 1);
  set("stride_h", "stride_w", layer.strides, 1);
  set("dilation_h", "dilation_w", layer.dilations, 1);
  if (layer.auto_pad.empty()) {
    set("pad_top", "pad_left", layer.pads_before, 0);
    set("pad_bottom", "pad_right", layer.pads_after, 0);
  } else {
    row.set("auto_pad", layer.auto_pad);
  }
  if (layer.bias) row.set("bias", "true");
}

}  // namespace onegpu::app
