// What the files of a filter case say of its problem.
#include <fmt/format.h>

#include "arrays/npy.hpp"
#include "ops/filter/png.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {
namespace {

void add_image_fields(const std::string& path, FieldValues& fields) {
  const Shape shape = is_png(path) ? png_size(path) : npy_shape(path);
  const bool grey = !is_png(path) && shape.size() == 2;
  if (!is_png(path) && !grey && (shape.size() != 3 || shape[2] != 4)) {
    throw InputError(fmt::format(
        "{} has the shape ({}), but an image is (height, width, 4) or, for r32f, (height, width)",
        path, fmt::join(shape, ", ")));
  }
  fields.insert(fields.end(), {{"height", shape[0]}, {"width", shape[1]}});
  if (grey) fields.emplace_back("pixel", std::string("r32f"));
}

std::vector<float> read_filter_weights(const std::string& path, FieldValues& fields) {
  constexpr std::uint64_t longest = 2 * max_filter_radius + 1;
  const Shape shape = npy_shape(path);
  const auto fits = [](std::uint64_t side) { return side % 2 == 1 && side <= longest; };
  if (shape.size() != 2 || !fits(shape[0]) || !fits(shape[1])) {
    throw InputError(fmt::format(
        "{} has the shape ({}), but weights are (rows, columns), both odd and at most {}", path,
        fmt::join(shape, ", "), longest));
  }
  fields.insert(fields.end(),
                {{"kind", std::string("custom")}, {"kernel_h", shape[0]}, {"kernel_w", shape[1]}});
  const Array array = read_npy(path, {"weights", DType::f32, shape});
  std::vector<float> weights(array.size());
  array.read(0, 1, array.size(), weights.data());
  return weights;
}

}  // namespace

FieldValues adopt_files(Case& the_case) {
  FieldValues fields;
  auto* filter = std::get_if<FilterProblem>(&the_case.problem);
  if (filter == nullptr) return fields;
  filter->weights.clear();
  for (const auto& [tensor, path] : the_case.inputs) {
    if (tensor == "image") add_image_fields(path, fields);
    if (tensor == "weights") filter->weights = read_filter_weights(path, fields);
  }
  return fields;
}

}  // namespace onegpu::app
