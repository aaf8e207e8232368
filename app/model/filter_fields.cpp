#include "model/operation.hpp"

namespace onegpu::app {

OperationModel filter_model() {
  using P = FilterProblem;
  constexpr FieldTraits kernel{.minimum = 1, .derived = true, .shorthand = "kernel"};
  return {
      .name = "filter",
      .summary = "Run, verify and time a box, Gaussian or custom filter of an image",
      .example = "--width 640 --height 480 --radius 2 --border reflect --variant all",
      .blank = P{},
      .fields =
          {
              field("width", &P::width, "Columns, unless the image's file says", required_size),
              field("height", &P::height, "Rows, unless the image's file says", required_size),
              field("pixel", &P::pixel, "Four bytes, or one float", {}, pixel_names),
              field("kind", &P::kind, "Custom weights are a file's, or generated", {},
                    filter_kind_names),
              field("radius", &P::radius, "Taps on each side of the pixel, up to 1024"),
              field("sigma", &P::sigma, "Of a Gaussian; 0 is 0.3 * (radius - 1) + 0.8",
                    derived_value),
              field("kernel_h", &P::kernel_h, "Rows of custom weights, an odd number", kernel),
              field("kernel_w", &P::kernel_w, "Columns of custom weights, an odd number", kernel),
              field("border", &P::border, "What lies beyond the edges", {}, border_names),
              field("pitch", &P::pitch, "Bytes from one row to the next; 0 is dense",
                    derived_value),
              field("keep_alpha", &P::keep_alpha, "Copy the alpha channel, unfiltered"),
          },
      .inputs = {"image", "weights"},
      .variants = filter_variants,
  };
}

}  // namespace onegpu::app
