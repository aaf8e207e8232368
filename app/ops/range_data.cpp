#include "ops/range_data.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "arrays/rewrite.hpp"
#include "ops/quantised/block_data.hpp"
#include "ops/random.hpp"

namespace onegpu::app {
namespace {

// All these are exponents of two.
constexpr int above_f16 = 18, below_f16 = -26;
constexpr int highest_f16 = 14, subnormal_f16 = -15;
constexpr int large_whole_weight = 7;

/// The exponents of a factor's small and large elements.
struct Magnitudes {
  int low = 0, high = 0;
};

bool result_must_fit_f16(const Formula& formula) {
  return formula.output == DType::f16 || formula.accumulate == DType::f16;
}

/// Of the largest results. Either is far out on the curve of any activation.
int result_exponent(const Formula& formula) { return result_must_fit_f16(formula) ? 12 : 20; }

/// Of the product of two large inputs, which alpha has yet to scale.
int product_exponent(const Formula& formula) {
  const int result = result_exponent(formula);
  const int wanted = result - std::ilogb(formula.alpha);
  if (formula.accumulate == DType::f16) return std::clamp(wanted, 0, result);
  return std::clamp(wanted, formula.output == DType::f16 ? -20 : result, 60);
}

/// Two large inputs give the largest result, and a large and a small one give about 1.
std::pair<Magnitudes, Magnitudes> magnitudes_of_factors(const Formula& formula) {
  const auto must_fit_f16 = [&](const Factor& factor) {
    return factor.type == DType::f16 || is_block(factor.type) || permits_f16(formula.narrow_to);
  };
  const auto with_high = [&](const Factor& factor, int high) {
    if (must_fit_f16(factor)) high = std::clamp(high, -highest_f16, highest_f16);
    return Magnitudes{factor.type == DType::f16 ? subnormal_f16 : high - result_exponent(formula),
                      high};
  };
  const int product = product_exponent(formula);
  int left = 0;
  if (must_fit_f16(formula.left)) {
    left = must_fit_f16(formula.right) ? product / 2 : product - above_f16;
  } else {
    left = std::max(above_f16, product - (must_fit_f16(formula.right) ? highest_f16 : below_f16));
  }
  const Magnitudes of_left = with_high(formula.left, left);
  return {of_left, with_high(formula.right, product - of_left.high)};
}

/// Each element keeps its sign. Most become low or high, and the rest lie in between.
void draw_magnitudes(Array& array, Magnitudes range) {
  constexpr int ends = 24, between = 8;
  std::array<std::uint32_t, ends + between> choices{};
  for (int i = 0; i < ends + between; ++i) {
    const int step = i < ends ? i % 2 * (between + 1) : i - ends + 1;
    const int exponent = range.low + (range.high - range.low) * step / (between + 1);
    choices.at(i) = encode(array.element(), std::ldexp(1.0F, exponent));
  }
  const std::uint32_t sign = encode(array.element(), -0.0F);
  rewrite_bits(array, [&](std::uint64_t i, std::uint32_t bits) {
    return (bits & sign) | choices.at(random_bits(0, i) % choices.size());
  });
}

/// With two terms a row, a small one is not always lost beside a large one. The end of a sum is
/// often code of its own, so one of them is the last.
void keep_two_terms(const Formula& formula, Magnitudes range, Arrays& inputs) {
  const float low = std::ldexp(1.0F, range.low);
  const float high = std::ldexp(1.0F, range.high);
  keep_terms(inputs, formula.left, [&](std::uint64_t row) {
    return std::vector<KeptTerm>{{random_bits(0, row) % formula.depth, row % 4 == 1 ? high : low},
                                 {formula.depth - 1, row % 2 == 0 ? high : low}};
  });
}

/// A block has one scale, so in place of small weights, some blocks are zero.
void spread_blocks(Array& bytes, DType type, Magnitudes range) {
  const float factor = std::ldexp(1.0F, std::clamp(range.high - large_whole_weight, -13, 6));
  scale_blocks(bytes, type, [&](std::uint64_t block) {
    return range.low == range.high || random_bits(0, block) % 4 != 0 ? factor : 0;
  });
}

}  // namespace

std::uint64_t range_rounds(const Formula& formula) { return formula.extent.size() < 32 ? 2 : 1; }

double largest_range_product(const Formula& formula) {
  const auto [left, right] = magnitudes_of_factors(formula);
  return std::ldexp(1.0, left.high + right.high);
}

void spread_addends_over_range(const Formula& formula, Arrays& inputs) {
  for (const Addend& addend : formula.addends) {
    const int exponent = result_must_fit_f16(formula)
                             ? std::clamp(8 - std::ilogb(addend.scale), -highest_f16, highest_f16)
                             : above_f16;
    rewrite(inputs.at(addend.tensor), [large = std::ldexp(1.0F, exponent)](auto i, float sign) {
      return i % 5 == 2 ? sign * large : 0;
    });
  }
}

void spread_factors_over_range(const Formula& formula, std::uint64_t round, Arrays& inputs) {
  auto [left, right] = magnitudes_of_factors(formula);
  if (round > 0) right.low = right.high;
  if (formula.has_integer_inputs()) {
    keep_two_terms(formula, {}, inputs);
    rewrite(inputs.at("scale_a"), [range = left](std::uint64_t row, float sign) {
      return std::ldexp(sign, row % 2 == 0 ? range.high : range.low);
    });
    draw_magnitudes(inputs.at("scale_b"), right);
    return;
  }
  keep_two_terms(formula, left, inputs);
  Array& weights = inputs.at(formula.right.tensor);
  if (is_block(formula.right.type)) {
    spread_blocks(weights, formula.right.type, right);
  } else {
    draw_magnitudes(weights, right);
  }
}

}  // namespace onegpu::app
