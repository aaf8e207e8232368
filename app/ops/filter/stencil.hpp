// What a filter computes, or what a mistaken kernel computes in its place, and its CPU reference.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "onegpu/filter.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {

/// The ways of going wrong that other weights cannot express.
struct Slips {
  bool rows_run_on = false;    ///< A tap beyond the end of a row takes a pixel of the next row.
  bool flat_index = false;     ///< The same, and a tap before or after the whole image is zero.
  bool truncates = false;      ///< Sums are cut down to bytes, not rounded.
  bool rounds_twice = false;   ///< The sums along the rows become bytes too.
  bool overflows = false;      ///< A sum beyond 0..255 spoils its byte and those above it.
  bool sums_in_bytes = false;  ///< The taps of a box are added up modulo 256.
  bool packs = false;          ///< A pixel's four bytes are one number.
  bool packs_signed = false;   ///< That number has a sign.
  double slack = 0;            ///< What a byte may be off by, where the weights are a guess.
};

struct Stencil {
  std::uint64_t width = 0, height = 0, channels = 1;
  Border border = Border::clamp;
  std::uint64_t margin_x = 0, margin_y = 0;  ///< What Border::skip leaves out on each side.
  bool keep_alpha = false;
  std::optional<std::uint64_t> set_alpha;
  std::uint64_t rows = 1, columns = 1;  ///< Of taps.
  std::uint64_t above = 0, before = 0;  ///< How many of them come before the pixel's own.
  /// The weights of the sum along a row, and those of the sum of the rows. If `down` is empty,
  /// `across` has those of every row, and one sum runs through them all.
  std::vector<float> across, down;
  Slips slips;

  /// All of a custom filter's. Of a box or a Gaussian, those of an axis that it blurs.
  [[nodiscard]] const std::vector<float>& weights() const {
    return down.size() > across.size() ? down : across;
  }
};

/// The problem is resolved, and has its weights if it is custom.
Stencil stencil_of(const FilterProblem& problem);

/// The inputs must outlive it. Blocks count each channel as a column.
std::unique_ptr<Reference> stencil_reference(Stencil stencil, const Arrays& inputs);

}  // namespace onegpu::app
