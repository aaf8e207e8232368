// What is known of each element of an output.
#pragma once

#include <cstdint>
#include <string>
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

/// As in "1 element" and "2 elements".
inline std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace onegpu::app
