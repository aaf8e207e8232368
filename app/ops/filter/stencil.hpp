// What a filter computes, or what a mistaken kernel computes in its place, and its CPU reference.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "onegpu/filter.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {

/// The ways of going wrong that other weights cannot express.
enum class Slip {
  none,
  rows_run_on,    ///< A tap beyond the end of a row takes a pixel of the next row.
  truncates,      ///< Sums are cut down to bytes, not rounded.
  rounds_twice,   ///< The sums along the rows are rounded to bytes too.
  overflows,      ///< A sum beyond 0..255 spoils its byte and those above it.
  sums_in_bytes,  ///< The taps of a box are added up modulo 256.
};

struct Stencil {
  std::uint64_t width = 0, height = 0, channels = 1;
  Border border = Border::clamp;
  bool keep_alpha = false;
  std::uint64_t rows = 1, columns = 1;  ///< Of taps.
  std::uint64_t above = 0, before = 0;  ///< How many of them come before the pixel's own.
  /// The weights of the sum along a row, and those of the sum of the rows. If `down` is empty,
  /// `across` has those of every row, and one sum runs through them all.
  std::vector<float> across, down;
  Slip slip = Slip::none;
};

/// The problem is resolved, and has its weights if it is custom.
Stencil stencil_of(const FilterProblem& problem);

/// The image must outlive it. Blocks count each channel as a column.
std::unique_ptr<Reference> stencil_reference(Stencil stencil, const Array& image);

}  // namespace onegpu::app
