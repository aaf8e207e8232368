#include "verify/right_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "verify/axes.hpp"
#include "verify/tally.hpp"

namespace onegpu::app {
namespace {

/// Whether so many right elements could not be chance, beside the rest.
bool is_telling(std::uint64_t right, const Tally& rest) {
  constexpr double most_chance = 1e-9;
  const double share_right =
      static_cast<double>(rest.checked - rest.wrong + 1) / static_cast<double>(rest.checked + 2);
  return rest.wrong_in(0.25) && std::pow(share_right, static_cast<double>(right)) < most_chance;
}

Pattern only_right(const std::string& part, bool is_plural, const Tally& rest) {
  return {"partly-right", fmt::format("{} {} right, and {}% of the rest is wrong", part,
                                      is_plural ? "are" : "is", 100 * rest.wrong / rest.checked)};
}

/// From `first` up to `end` along each axis.
struct Box {
  Shape first, end;

  [[nodiscard]] bool holds(const Shape& at) const {
    return std::ranges::equal(at, first, std::greater_equal()) &&
           std::ranges::equal(at, end, std::less());
  }
};

/// Whether it has no wrong element.
bool is_right(const Marks& marks, const Box& box) {
  for (Shape at = box.first;;) {
    std::uint64_t index = 0;
    for (std::size_t axis = 0; axis < at.size(); ++axis)
      index = index * marks.shape[axis] + at[axis];
    if (marks.elements[index] == Mark::wrong) return false;
    std::size_t axis = at.size();
    for (; axis > 0 && ++at[axis - 1] == box.end[axis - 1]; --axis)
      at[axis - 1] = box.first[axis - 1];
    if (axis == 0) return true;
  }
}

/// Pushes out each face in turn, for as long as what it takes in is right.
Box grown_from(const Marks& marks, const Shape& seed) {
  Box box{seed, seed};
  for (std::uint64_t& end : box.end) ++end;
  // A face that has met a wrong element stays, since it only gets larger.
  std::vector<bool> stopped(2 * seed.size());
  while (std::ranges::count(stopped, false) > 0) {
    for (std::size_t face = 0; face < stopped.size(); ++face) {
      const std::size_t axis = face / 2;
      const std::uint64_t next = face % 2 == 0 ? box.first[axis] - 1 : box.end[axis];
      Box layer = box;
      layer.first[axis] = next;
      layer.end[axis] = next + 1;
      stopped[face] = stopped[face] || next >= marks.shape[axis] || !is_right(marks, layer);
      if (!stopped[face]) face % 2 == 0 ? --box.first[axis] : ++box.end[axis];
    }
  }
  return box;
}

std::optional<Pattern> right_box(const Marks& marks, const Tensor& tensor, const Shape& seed) {
  const Box box = grown_from(marks, seed);
  const Tally inside = tally(marks, [&](const Shape& at) { return box.holds(at); });
  const Tally rest = tally(marks, [&](const Shape& at) { return !box.holds(at); });
  if (inside.wrong > 0 || !is_telling(inside.checked, rest)) return {};
  Shape last = box.end;
  for (std::uint64_t& position : last) --position;
  return only_right(tensor.name + box_text(box.first, last), false, rest);
}

}  // namespace

std::optional<Pattern> right_positions(const Marks& marks, const Tensor& tensor, std::size_t axis) {
  std::vector<Tally> tallies(marks.shape[axis]);
  each_mark(marks, [&](const Shape& at, Mark mark) { tallies[at[axis]].add(mark); });
  Shape positions;
  Tally rest;
  std::uint64_t fewest_right = marks.elements.size();
  for (std::uint64_t position = 0; position < tallies.size(); ++position) {
    const Tally& one = tallies[position];
    if (one.wrong > 0) {
      rest.checked += one.checked;
      rest.wrong += one.wrong;
    } else if (one.checked > 0) {
      positions.push_back(position);
      fewest_right = std::min(fewest_right, one.checked);
    }
  }
  if (positions.empty() || !is_telling(fewest_right * positions.size(), rest)) return {};
  return only_right(positions_text(axis_word(tensor, axis), positions), positions.size() > 1, rest);
}

std::optional<Pattern> right_part(const Marks& marks, const Tensor& tensor) {
  for (std::size_t axis = 0; axis < marks.shape.size(); ++axis) {
    if (auto positions = right_positions(marks, tensor, axis)) return positions;
  }
  Shape middle = marks.shape;
  for (std::uint64_t& position : middle) position /= 2;
  const auto first_tile = right_box(marks, tensor, Shape(middle.size()));
  return first_tile ? first_tile : right_box(marks, tensor, middle);
}

}  // namespace onegpu::app
