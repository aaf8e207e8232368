#include "ops/sparse_data.hpp"

#include <algorithm>
#include <cmath>

#include "onegpu/detail/rounding.hpp"
#include "ops/eight_bits.hpp"
#include "ops/quantised/block_data.hpp"

namespace onegpu::app {
namespace {

/// With fewer columns than this, a term's random weight can well be zero in all of them.
constexpr std::uint64_t columns_to_meet_every_term = 8;

/// The terms, or the blocks of weights, are dealt out to so many shares. A line has one of them.
struct Shares {
  std::uint64_t count = 1;
  std::uint64_t lines = 1;

  [[nodiscard]] bool holds(std::uint64_t round, std::uint64_t line, std::uint64_t item) const {
    return item % count == (round * lines + line % lines) % count;
  }
};

Shares shares_of(const Formula& formula) {
  const std::uint64_t signs =
      may_round_to_8_bits(formula) ? most_plain_signs : most_signs_within(formula.accumulate);
  const DType type = formula.right.type;
  if (!is_block(type))
    return {divide_up(formula.depth, signs), formula.extent.rows / formula.rows_a_left_row};
  const std::uint64_t largest = block_format(type).small_weights.largest;
  const std::uint64_t terms =
      std::min(signs, most_signs_within(formula.output)) / largest / largest;
  const std::uint64_t per_block = traits(type).block_elements;
  return {divide_up(formula.depth / per_block, std::max<std::uint64_t>(terms / per_block, 1)),
          formula.extent.columns};
}

}  // namespace

bool needs_sparse_data(const Formula& formula) {
  if (formula.alpha == 0) return false;
  if (may_round_to_8_bits(formula) && formula.output != DType::f32) return true;
  return !formula.sums_signs_exactly() ||
         (is_block(formula.right.type) &&
          (formula.output != DType::f32 || formula.extent.columns < columns_to_meet_every_term));
}

std::uint64_t sparse_rounds(const Formula& formula) {
  const Shares shares = shares_of(formula);
  return divide_up(shares.count, shares.lines);
}

double make_sparse(const Formula& formula, std::uint64_t round, Arrays& inputs) {
  const Shares shares = shares_of(formula);
  const double walk = std::sqrt(static_cast<double>(divide_up(formula.depth, shares.count)));
  const DType type = formula.right.type;
  if (!is_block(type)) {
    zero_terms(inputs, formula.left,
               [&](std::uint64_t row, std::uint64_t k) { return shares.holds(round, row, k); });
    return walk;
  }
  Array& bytes = inputs.at(formula.right.tensor);
  make_weights_small(bytes, type);
  const std::uint64_t per_column = formula.depth / traits(type).block_elements;
  scale_blocks(bytes, type, [&](std::uint64_t block) {
    return shares.holds(round, block / per_column, block % per_column) ? 1.0F : 0.0F;
  });
  return walk * block_format(type).small_weights.largest;
}

}  // namespace onegpu::app
