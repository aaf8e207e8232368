// The exact sums of a block of a product, each with what a correct kernel may lose of it.
// docs/internals/error-bounds.md derives the bounds.
#pragma once

#include <cstdint>
#include <vector>

#include "ops/eight_bits.hpp"
#include "ops/epilogue.hpp"
#include "ops/formula.hpp"
#include "ops/input_rounding.hpp"
#include "ops/oracle.hpp"
#include "ops/product_sums.hpp"

namespace onegpu::app {

class BoundedSums {
 public:
  /// The formula must outlive it.
  BoundedSums(const Formula& formula, VectorLevel level);

  /// The tolerance is worst_case, likely or probe. Integer inputs are exact under any.
  void reset(const Block& block, Tolerance tolerance);
  void add(const Slice& slice);

  [[nodiscard]] Bounded at(std::uint64_t i, std::uint64_t j) const;
  /// The magnitudes of the terms, added up. 0 for integer inputs.
  [[nodiscard]] double magnitude(std::uint64_t i, std::uint64_t j) const {
    return magnitudes_.at(i, j);
  }

 private:
  /// How a sum got to its value, seen at the end of each slice.
  struct Path {
    double last = 0;
    double peak = 0;      ///< The largest magnitude of a partial sum.
    double distance = 0;  ///< The magnitudes of the slices' sums, added up.
  };

  [[nodiscard]] bool rounds_inputs() const { return !left_.exact() || !right_.exact(); }
  [[nodiscard]] bool sums_in_f16() const { return formula_.accumulate == DType::f16; }
  [[nodiscard]] bool likely() const { return tolerance_ == Tolerance::likely; }

  void add_magnitudes(Slice slice);
  void add_input_errors(const Slice& slice);
  void add_8_bit_errors(const Slice& slice);
  void extend_paths();

  [[nodiscard]] double lost_in_inputs(std::uint64_t i, std::uint64_t j) const;
  [[nodiscard]] double lost_in_f32_sums(std::uint64_t i, std::uint64_t j, double magnitude) const;
  [[nodiscard]] double lost_in_f16_sums(std::uint64_t i, std::uint64_t j, double magnitude) const;

  const Formula& formula_;
  InputRounding left_, right_;
  Block block_;
  Tolerance tolerance_ = Tolerance::worst_case;
  double terms_ = 0;
  ProductSums<double> exact_, magnitudes_;
  ProductSums<double> input_errors_;  ///< The most that rounded inputs can change each sum.
  // For Tolerance::likely: the sums of inputs that are rounded either way, and of squared terms.
  ProductSums<double> nearest_, cruder_, squares_;
  // The same where the left factor may have 8 bits: its sums, and the squares of what terms lose.
  ProductSums<double> in_8_bits_, squared_errors_;
  EightBitRounding eight_bits_;
  std::vector<Path> paths_;
  std::vector<float> block_peaks_;
};

}  // namespace onegpu::app
