// Counts the marks of parts of an output.
#pragma once

#include <cstdint>

#include "verify/marks.hpp"

namespace onegpu::app {

struct Tally {
  std::uint64_t checked = 0, wrong = 0;

  void add(Mark mark) {
    checked += mark == Mark::unchecked ? 0 : 1;
    wrong += mark == Mark::wrong ? 1 : 0;
  }
  /// A faulty element can be right by chance, so no pattern asks for all of them.
  [[nodiscard]] bool wrong_in(double share) const {
    return wrong > 0 && static_cast<double>(wrong) >= share * static_cast<double>(checked);
  }
};

/// Calls `visit(coordinates, mark)` for each element that was checked.
template <typename Visit>
void each_mark(const Marks& marks, Visit visit) {
  Shape at(marks.shape.size());
  for (const Mark mark : marks.elements) {
    if (mark != Mark::unchecked) visit(at, mark);
    for (std::size_t axis = at.size(); axis-- > 0;) {
      if (++at[axis] < marks.shape[axis]) break;
      at[axis] = 0;
    }
  }
}

/// Of the elements for which `inside(coordinates)` is true.
template <typename Inside>
Tally tally(const Marks& marks, Inside inside) {
  Tally result;
  each_mark(marks, [&](const Shape& at, Mark mark) {
    if (inside(at)) result.add(mark);
  });
  return result;
}

}  // namespace onegpu::app
