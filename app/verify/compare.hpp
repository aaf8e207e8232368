// Compares blocks of an output with the reference, element by element.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ops/operation.hpp"

namespace onegpu::app {

/// An output, and what it was made from.
struct Evidence {
  const Operation& operation;
  const Arrays& inputs;
  const Array& output;
  OtherReference instead = nullptr;  ///< What it is compared with, if not with the right output.
};

struct Rules {
  Tolerance tolerance = Tolerance::none;
  /// A difference that flushed subnormals explain is not a mismatch.
  bool may_flush = false;
  /// Called before each block, from any thread. It may throw to end the comparison.
  std::function<void()> checkpoint;
  double allowance = 0;  ///< Added to the bound of each element.
};

struct WrongElement {
  std::uint64_t index = 0;
  double expected = 0, actual = 0;
  double allowed = 0;
};

struct WrongBlock {
  Block block;
  std::vector<bool> wrong;  ///< Row by row.
};

struct Findings {
  std::uint64_t checked = 0;
  std::uint64_t mismatches = 0;
  std::uint64_t unwritten = 0;      ///< Mismatches that hold what was there before the run.
  std::uint64_t not_finite = 0;     ///< Other mismatches that are Inf or NaN.
  std::uint64_t flushed = 0;        ///< Differences that flushed subnormals explain.
  std::uint64_t unbounded = 0;      ///< Of the checked, numbers for which any value passes.
  double max_error = 0;             ///< Infinite if a mismatch is Inf or NaN.
  double max_error_over_bound = 0;  ///< Infinite also for any mismatch where no error is allowed.
  double max_scaled_error = 0;      ///< In units of 2^-24 times the magnitudes of the terms.
  double largest_bound = 0;
  double peak = 0;  ///< The largest finite magnitude of the reference, also before an activation.
  double error_squares = 0, expected_squares = 0;  ///< Summed over the finite elements.
  std::vector<WrongElement> first;                 ///< The first few mismatches.
  std::vector<Block> blocks;                       ///< All that were checked.
  std::vector<WrongBlock> wrong_blocks;            ///< In the order of the output.

  bool checksummed = false;
  std::uint64_t wrong_checksums = 0;

  [[nodiscard]] bool passed() const { return mismatches == 0 && wrong_checksums == 0; }
};

Findings compare(const Evidence& evidence, const Rules& rules, std::vector<Block> blocks);

}  // namespace onegpu::app
