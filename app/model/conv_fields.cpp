#include <array>

#include "model/operation.hpp"

namespace onegpu::app {

OperationModel conv_model() {
  using P = ConvProblem;
  static constexpr std::array<std::string_view, 4> auto_pad_names{"none", "same-upper",
                                                                  "same-lower", "valid"};
  constexpr FieldTraits kernel{.required = true, .minimum = 1, .shorthand = "kernel"};
  constexpr FieldTraits stride{.minimum = 1, .shorthand = "stride"};
  constexpr FieldTraits dilation{.minimum = 1, .shorthand = "dilation"};
  constexpr FieldTraits pad{.shorthand = "pad", .excludes = "auto_pad"};
  constexpr FieldTraits output_pad{.shorthand = "output_pad"};
  const auto in_depth = [](FieldTraits traits) {
    traits.required = false;
    traits.needs = "depth";
    return traits;
  };
  return {
      .name = "conv",
      .summary = "Run, verify and time a 2-D or 3-D convolution, or one of its gradients",
      .example =
          "--in-channels 3 --height 224 --width 224 --out-channels 64 --kernel 7 "
          "--stride 2 --pad 3",
      .blank = P{},
      .fields =
          {
              field("batch", &P::batch, "Number of images", optional_size),
              field("in_channels", &P::in_channels, "Input channels of all groups", required_size),
              field("depth", &P::depth, "Slices of the input, which make the problem 3-D",
                    optional_size),
              field("height", &P::height, "Rows of the input", required_size),
              field("width", &P::width, "Columns of the input", required_size),
              field("out_channels", &P::out_channels, "Output channels of all groups",
                    required_size),
              field("kernel_h", &P::kernel_h, "Rows of the kernel", kernel),
              field("kernel_w", &P::kernel_w, "Columns of the kernel", kernel),
              field("kernel_d", &P::kernel_d, "Slices of the kernel", in_depth(kernel)),
              field("stride_h", &P::stride_h, "Step between windows, in rows", stride),
              field("stride_w", &P::stride_w, "The same in columns", stride),
              field("stride_d", &P::stride_d, "The same in slices", in_depth(stride)),
              field("dilation_h", &P::dilation_h, "Step between taps, in rows; 1 is dense",
                    dilation),
              field("dilation_w", &P::dilation_w, "The same in columns", dilation),
              field("dilation_d", &P::dilation_d, "The same in slices", in_depth(dilation)),
              field("pad_top", &P::pad_top, "Rows of zeros above the input", pad),
              field("pad_left", &P::pad_left, "Columns of zeros to its left", pad),
              field("pad_bottom", &P::pad_bottom, "Rows of zeros below it", pad),
              field("pad_right", &P::pad_right, "Columns of zeros to its right", pad),
              field("pad_front", &P::pad_front, "Slices of zeros before it", in_depth(pad)),
              field("pad_back", &P::pad_back, "Slices of zeros behind it", in_depth(pad)),
              field("auto_pad", &P::auto_pad, "Work out the pads as ONNX does", {}, auto_pad_names),
              field("groups", &P::groups, "Groups of channels; in_channels makes it depthwise",
                    optional_size),
              field("transposed", &P::transposed,
                    "Spread each input over a window of the output, which the pads cut"),
              field("output_pad_h", &P::output_pad_h, "Rows added below a transposed output",
                    output_pad),
              field("output_pad_w", &P::output_pad_w, "Columns added to its right", output_pad),
              field("output_pad_d", &P::output_pad_d, "Slices added behind it",
                    in_depth(output_pad)),
              field("layout", &P::layout, "Channels second or last, in every tensor", {},
                    conv_layout_names),
              field("direction", &P::direction, "Write y, or the gradient dx or dw", {},
                    conv_direction_names),
              field("dtype", &P::dtype, "Type of every tensor", {}, dtype_names),
              field("dtype_x", &P::dtype_x, "Type of the input alone", derived_value, dtype_names),
              field("dtype_w", &P::dtype_w, "Type of the weights alone", derived_value,
                    dtype_names),
              field("dtype_y", &P::dtype_y, "Type of the output, the bias and the residual",
                    derived_value, dtype_names),
              field("narrow_to", &P::narrow_to, "A fast kernel may round its inputs to this type",
                    {}, narrowing_names),
              field("accumulate", &P::accumulate, "A fast kernel may keep its sums in this type",
                    {}, sum_type_names),
              field("bias", &P::bias, "Add one value an output channel"),
              field("residual", &P::residual, "Add a tensor of the output's shape"),
              field("activation", &P::activation, "Applied last, as in relu or clip:0:6"),
          },
      .inputs = {"x", "w", "dy", "bias", "residual"},
      .variants = conv_variants,
  };
}

}  // namespace onegpu::app
