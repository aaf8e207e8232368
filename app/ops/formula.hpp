// The arithmetic that GEMM and convolution share: a product of two matrices, then an epilogue.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "arrays/tensor.hpp"

namespace onegpu::app {

/// An axis of a factor, and how many lines and terms one step along it advances. A line is a row of
/// the left matrix, or a column of the right one.
struct FactorAxis {
  std::uint64_t size = 1, lines = 0, terms = 0;
  bool falling = false;  ///< Its terms are counted from its end.

  [[nodiscard]] std::uint64_t term_at(std::uint64_t position) const {
    return (falling ? size - 1 - position : position) * terms;
  }
};

/// One of the two tensors that are multiplied.
struct Factor {
  std::string tensor;
  DType type = DType::f32;
  /// Its last axes as they are stored. None where an element is in several terms, as a pixel is.
  std::vector<FactorAxis> axes;

  /// Of a factor that is a run of matrices: the elements from one term of a line to the next.
  [[nodiscard]] std::uint64_t term_step() const {
    return axes.back().terms == 0 ? axes.back().size : 1;
  }
  /// Where term k of a line is stored, from the start of the first axis.
  [[nodiscard]] std::uint64_t index_of(std::uint64_t line, std::uint64_t k) const;
};

/// A tensor that is scaled and added to the product.
struct Addend {
  /// Values per column of an expert are the row of the tensor that `ids` names.
  enum class Per { element, row, column, column_of_expert };
  std::string tensor;
  Per per = Per::element;  ///< Values per row repeat once the tensor is used up.
  float scale = 1;
  bool after_activation = false;  ///< Only in the formula of a mistake.

  /// Its values for the block's row `i`, not yet scaled.
  void read(const Arrays& inputs, const Extent& whole, const Block& block, std::uint64_t i,
            float* out) const;
};

/// output = activation(alpha * left * right + addends)
struct Formula {
  Extent extent;
  std::uint64_t depth = 0;   ///< The terms of each sum, of all phases together.
  std::uint64_t phases = 1;  ///< Those that have terms; see Contraction::phase_of_term().
  Factor left, right;
  DType output = DType::f32;
  Narrowing narrow_to = Narrowing::none;
  DType accumulate = DType::f32;
  bool scales = false;  ///< A sum is multiplied by scale_a of its row and scale_b of its column.
  float alpha = 1;      ///< With 0, the factors are not read.
  std::vector<Addend> addends;
  Activation activation;
  bool may_flush_f16 = false;  ///< A subnormal f16 of a factor may be taken for zero.
  /// Row i of the output takes the right matrix ids[i], and row i / rows_a_left_row of the left.
  bool routed = false;
  std::uint64_t rows_a_left_row = 1;

  /// Which of the right matrices that row of the output takes.
  [[nodiscard]] std::uint64_t right_plane(const Arrays& inputs, std::uint64_t plane,
                                          std::uint64_t row) const;
  [[nodiscard]] bool has_integer_inputs() const { return is_integer(left.type); }
  [[nodiscard]] bool has_epilogue() const;
  /// Whether it has no factor but 0 and 1 and no activation, as PassDesigner::plain() leaves it.
  [[nodiscard]] bool is_plain() const;
  /// Whether the type of the sums holds every partial sum of Pass::integers and Pass::epilogue.
  [[nodiscard]] bool sums_signs_exactly() const;
  /// The standard deviation that Pass::epilogue gives the product: half way to the activation's
  /// outermost bend.
  [[nodiscard]] double curve_spread() const;
};

/// The terms of each sum that are not zero in Pass::probe.
inline constexpr std::uint64_t probe_terms = 4;

/// A sum of n random signs stays within 8 sqrt(n). So many cannot leave the range in which the type
/// holds every integer.
std::uint64_t most_signs_within(DType type);

/// Zeroes each term k of each line of the factor for which `keep(line, k)` is false.
void zero_terms(Arrays& inputs, const Factor& factor,
                const std::function<bool(std::uint64_t line, std::uint64_t k)>& keep);

struct KeptTerm {
  std::uint64_t k = 0;
  float factor = 1;
};

/// Zeroes each line of the factor, but for the few terms that are listed, which it multiplies.
void keep_terms(Arrays& inputs, const Factor& factor,
                const std::function<std::vector<KeptTerm>(std::uint64_t line)>& terms_of);

/// Along an axis of that length, whose positions are `step` elements apart, makes the last `count`
/// positions a copy of the first ones, times `sign`.
void mirror_ends(Array& array, std::uint64_t length, std::uint64_t step, std::uint64_t count,
                 float sign);

}  // namespace onegpu::app
