// What is known of each element of an output.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "arrays/array.hpp"

namespace onegpu::app {

enum class Mark : std::uint8_t { unchecked, right, wrong };

struct Marks {
  Shape shape;
  std::vector<Mark> elements;
};

/// One mark for each pixel, the worst of its channels, which are the last axis.
inline Marks by_pixel(Marks marks, std::uint64_t channels) {
  if (channels == 1) return marks;
  marks.shape.pop_back();
  for (std::uint64_t i = 0; i < marks.elements.size(); i += channels) {
    marks.elements[i / channels] = std::ranges::max(std::span(marks.elements).subspan(i, channels));
  }
  marks.elements.resize(marks.elements.size() / channels);
  return marks;
}

/// With the last axis moved to second place, so that each channel is one picture.
inline Marks channels_first(const Marks& marks) {
  Marks moved = marks;
  std::rotate(moved.shape.begin() + 1, moved.shape.end() - 1, moved.shape.end());
  for (std::uint64_t i = 0; i < marks.elements.size(); ++i) {
    moved.elements[index_in_nchw(marks.shape, i)] = marks.elements[i];
  }
  return moved;
}

/// Something that the wrong elements have in common.
struct Pattern {
  std::string name;  ///< As in reports, such as "one-tile".
  std::string explanation;

  [[nodiscard]] std::string line() const {
    std::string words = name;
    std::ranges::replace(words, '-', ' ');
    return words + ": " + explanation;
  }
};

/// Each once.
inline std::vector<std::string> names_of(const std::vector<Pattern>& patterns) {
  std::vector<std::string> names;
  for (const Pattern& pattern : patterns) {
    if (std::ranges::count(names, pattern.name) == 0) names.push_back(pattern.name);
  }
  return names;
}

}  // namespace onegpu::app
