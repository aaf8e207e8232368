// The filters in the table of operations: their fields, and their known answers.
#include <utility>

#include "core/fields.hpp"
#include "filter/families.hpp"
#include "trust/known_answers.hpp"

namespace onegpu {
namespace trust {
namespace {

Arithmetic arithmetic_of(const Problem& /*problem*/) { return {}; }

std::vector<Problem> questions(const Arithmetic& /*arithmetic*/) {
  return {FilterProblem{.width = 72,
                        .height = 40,
                        .pixel = Pixel::r32f,
                        .kind = FilterKind::custom,
                        .weights = {1, 2, -1, 2, 4, -2, -4, -8, 4},  // Separable.
                        .border = Border::wrap}};
}

/// Three by three weights, and a border that wraps.
KnownAnswer solve(const Problem& question) {
  const auto& p = std::get<FilterProblem>(question);
  const Values image = small_numbers(DType::f32, p.width * p.height, 1);
  Values result(image.size());
  for (std::uint64_t at = 0; at < result.size(); ++at) {
    for (std::uint64_t tap = 0; tap < p.weights.size(); ++tap) {
      const std::uint64_t row = (at / p.width + p.height + tap / 3 - 1) % p.height;
      const std::uint64_t column = (at % p.width + p.width + tap % 3 - 1) % p.width;
      result[at] += p.weights[tap] * image[row * p.width + column];
    }
  }
  return {{{"image", stored_as(DType::f32, image)}}, DType::f32, std::move(result)};
}

constexpr KnownAnswers answers{arithmetic_of, questions, solve};

}  // namespace
}  // namespace trust

OperationInfo describe_operation(const FilterProblem& blank) {
  using namespace fields;
  using P = FilterProblem;
  constexpr FieldRules kernel{.minimum = 1, .derived = true, .shorthand = "kernel"};
  return {
      .name = "filter",
      .summary = "Run, verify and time a box, Gaussian or custom filter of an image",
      .example = "--width 640 --height 480 --radius 2 --border reflect --variant all",
      .blank = blank,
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
              field("border", &P::border, "What lies beyond the edges, or skip what reaches there",
                    {}, border_names),
              field("pitch", &P::pitch, "Bytes from one row to the next; 0 is dense",
                    derived_value),
              field("keep_alpha", &P::keep_alpha, "Copy the alpha channel, unfiltered"),
              field("set_alpha", &P::set_alpha, "Write this alpha, from 0 to 255, in every pixel"),
              field("axis", &P::axis, "Blur only along the rows (x) or down the columns (y)", {},
                    filter_axis_names),
              field("weights", &P::weights, "Of a custom filter, row by row", library_only),
          },
      .inputs = {"image", "weights", "result"},
      .variants = filter_variants,
      .table = [] { return planning::filter_table().variants(); },
      .known_answers = &trust::answers,
  };
}

}  // namespace onegpu
