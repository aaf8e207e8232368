// What is known of each element of an output.
#pragma once

#include <cstdint>
#include <vector>

#include "ops/array.hpp"

namespace onegpu::app {

enum class Mark : std::uint8_t { unchecked, right, wrong };

struct Marks {
  Shape shape;
  std::vector<Mark> elements;
};

/// Something that the wrong elements have in common.
struct Pattern {
  std::string name;  ///< As in reports, such as "one-tile".
  std::string explanation;
};

}  // namespace onegpu::app
