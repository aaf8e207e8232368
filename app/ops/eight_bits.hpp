// narrow_to: q8, which lets a kernel round the left factor to 8 bits with a scale for each run of
// 32 terms: what that can lose, and data that loses nothing. See docs/internals/error-bounds.md.
#pragma once

#include <cstdint>
#include <vector>

#include "ops/formula.hpp"

namespace onegpu::app {

inline bool may_round_to_8_bits(const Formula& formula) {
  return formula.narrow_to == Narrowing::q8;
}

/// Whether its weights are codes from 0 up, times a scale, plus a minimum or less a bias.
bool has_offset(DType weights);

/// Each member is a matrix of the same shape as the one that is rounded.
struct EightBitRounding {
  /// Of a dense matrix whose rows start with a whole run.
  void compute(const float* values, std::uint64_t rows, std::uint64_t depth);

  std::vector<float> rounded;  ///< As ggml does it, with the scale in f16.
  std::vector<float> errors;   ///< The most that any allowed way loses.
  /// At a run's first term, how far the sum that a kernel multiplies with the weights' offset may
  /// lie from the sum of the rounded terms. 0 elsewhere.
  std::vector<float> sum_errors;
};

/// Signs have the scale 1/127, which no float holds. So one sign of each run becomes 127, and the
/// scale 1.
void make_signs_exact_in_8_bits(const Factor& factor, std::uint64_t depth, Arrays& inputs);
/// The root mean square of such terms.
inline constexpr double rms_of_marked_signs = 22.5;
/// The longest sum of them that f32 holds exactly, with any weights.
inline constexpr std::uint64_t most_marked_signs = 1U << 16;
/// The longest sum of plain signs that a scale in f16 leaves within 1/4 of its value.
inline constexpr std::uint64_t most_plain_signs = 1024;

/// Leaves terms that 8 bits all but hold, and on which fewer bits, cutting off, or one scale for
/// two runs lose a whole step.
void keep_8_bit_probe_terms(const Factor& factor, std::uint64_t depth, Arrays& inputs);

}  // namespace onegpu::app
