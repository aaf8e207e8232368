// Checks an output in full, or by samples and checksums.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/compare.hpp"

namespace onegpu::app {

/// Up to this many multiply-adds of the reference, Verify::automatic checks every element.
inline constexpr double full_check_budget = 0x1p34;

struct Coverage {
  Pass pass = Pass::values;
  bool full = true;
  std::uint64_t seed = 0;
  /// Elements that a sample must include.
  std::vector<std::uint64_t> suspects;
};

bool checks_in_full(const Operation& operation, Verify verify, double budget = full_check_budget);

Tolerance tolerance_of(Pass pass, Mode mode);

Findings check(const Evidence& evidence, const Rules& rules, Coverage coverage);

}  // namespace onegpu::app
