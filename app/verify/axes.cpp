#include "verify/axes.hpp"

#include <fmt/format.h>

#include <vector>

namespace onegpu::app {

std::string axis_word(const Tensor& tensor, std::size_t axis) {
  if (!tensor.axes.empty()) return tensor.axes.at(axis);
  const std::size_t axes_of_pixels = tensor.shape.size() - (tensor.channels > 1 ? 1 : 0);
  if (axis == axes_of_pixels) return "channels";
  if (axis + 2 >= axes_of_pixels) return axis + 1 == axes_of_pixels ? "columns" : "rows";
  return "batches";
}

std::string listed(const Shape& positions) {
  constexpr std::size_t most_parts = 8;
  std::vector<std::string> parts;
  std::size_t first = 0;
  while (first < positions.size() && parts.size() < most_parts) {
    std::size_t last = first;
    while (last + 1 < positions.size() && positions[last + 1] == positions[last] + 1) ++last;
    if (last == first + 1) last = first;
    parts.push_back(last == first ? std::to_string(positions[first])
                                  : fmt::format("{}..{}", positions[first], positions[last]));
    first = last + 1;
  }
  return fmt::format("{}{}", fmt::join(parts, ", "), first < positions.size() ? ", ..." : "");
}

std::string positions_text(const std::string& axis_word, const Shape& positions) {
  if (positions.size() > 1) return fmt::format("the {} {}", axis_word, listed(positions));
  std::string one = axis_word.substr(0, axis_word.size() - (axis_word.ends_with("ches") ? 2 : 1));
  if (one.ends_with("ie")) one.replace(one.size() - 2, 2, "y");
  return fmt::format("{} {}", one, positions.front());
}

std::string box_text(const Shape& first, const Shape& last) {
  std::vector<std::string> ranges;
  for (std::size_t axis = 0; axis < first.size(); ++axis) {
    ranges.push_back(first[axis] == last[axis] ? std::to_string(first[axis])
                                               : fmt::format("{}..{}", first[axis], last[axis]));
  }
  return fmt::format("[{}]", fmt::join(ranges, ", "));
}

}  // namespace onegpu::app
