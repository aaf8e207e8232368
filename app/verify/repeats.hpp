// Runs a kernel again and again, to see whether its bits repeat.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "verify/marks.hpp"
#include "verify/subject.hpp"

namespace onegpu::app {

struct Repeats {
  std::uint32_t runs = 1, distinct = 1;
  std::optional<Marks> differences;  ///< Wrong where some run differs from the first.

  /// How often and where the outputs differ. Only if they do.
  [[nodiscard]] Pattern pattern(const Operation& operation) const;
};

/// Gets an output unlike any before it, and some of the elements in which it is unlike the first.
using NewOutput = std::function<void(Array output, std::vector<std::uint64_t> differences)>;

/// `runs` counts the one that made `first`.
Repeats repeat(Subject& subject, const Array& first, std::uint32_t runs, const NewOutput& on_new);

}  // namespace onegpu::app
