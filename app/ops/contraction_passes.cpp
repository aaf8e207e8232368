// The data on which a Contraction is run besides the case's own. docs/verification.md explains it.
#include <algorithm>
#include <cmath>

#include "ops/contraction.hpp"
#include "ops/input_rounding.hpp"
#include "ops/parallel.hpp"
#include "ops/quantised/block_data.hpp"
#include "ops/random.hpp"

namespace onegpu::app {
namespace {

/// Sets each element to `value(index, element)`.
template <typename Value>
void rewrite(Array& array, Value value) {
  parallel_ranges(array.size(), 1U << 16, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t i = begin; i < end; ++i) array.set(i, value(i, array.get(i)));
  });
}

void multiply(Array& array, double factor) {
  if (factor == 1) return;
  rewrite(array, [factor](std::uint64_t /*i*/, float x) { return static_cast<float>(factor * x); });
}

/// Uniform in [low, high).
void randomise(Arrays& inputs, const std::string& tensor, double low, double high) {
  rewrite(inputs.at(tensor), [=, key = random_key(0, tensor)](std::uint64_t i, float /*x*/) {
    const double fraction = static_cast<double>(random_bits(key, i) >> 40) * 0x1p-24;
    return static_cast<float>(low + fraction * (high - low));
  });
}

void set_scales_to_one(const Formula& formula, Arrays& inputs) {
  if (!formula.scales) return;
  for (const char* tensor : {"scale_a", "scale_b"}) randomise(inputs, tensor, 1, 1);
}

/// u8 has no -1, so its signs are 1 and 2.
void make_bytes_small(const Formula& formula, Arrays& inputs) {
  for (const Factor* factor : {&formula.left, &formula.right}) {
    if (factor->type != DType::u8) continue;
    rewrite(inputs.at(factor->tensor),
            [](std::uint64_t /*i*/, float x) { return x < 128 ? 1.0F : 2.0F; });
  }
}

/// Leaves probe_terms terms in each row, at other places from row to row. The end of a sum is often
/// code of its own, so every row has the last term.
void keep_probe_terms(const Formula& formula, Arrays& inputs) {
  const std::uint64_t depth = formula.depth;
  if (depth <= probe_terms) return;
  // An activation that is alone in its block would come through 8 bits unharmed.
  const std::uint64_t together = is_block(formula.right.type) ? 2 : 1;
  const std::uint64_t places = depth / together;
  zero_terms(inputs, formula.left, [&](std::uint64_t row, std::uint64_t k) {
    const std::uint64_t place = together == 1 ? k : k / 2;
    bool kept = place == places - 1;
    for (std::uint64_t term = 1; term * together < probe_terms; ++term) {
      kept = kept || place == (random_bits(term, row) >> 32) * places >> 32;
    }
    return kept;
  });
}

/// Where inputs may be rounded only to nearest, makes that lose next to nothing, so that the bound
/// is tight, and makes cutting them off lose a whole last place.
void approach_narrowed_values(const Formula& formula, Arrays& inputs) {
  const InputRounding permitted = InputRounding::of(formula.narrow_to);
  for (const Factor* factor : {&formula.left, &formula.right}) {
    const std::uint32_t precision = traits(factor->type).precision;
    if (permitted.may_truncate || is_block(factor->type) || precision <= permitted.precision)
      continue;
    const std::uint32_t lost_bits = (1U << (precision - permitted.precision)) - 1;
    Array& array = inputs.at(factor->tensor);
    for (std::uint64_t i = 0; i < array.size(); ++i) array.set_bits(i, array.bits(i) | lost_bits);
  }
}

/// Sums of integers are as large as they can be, which shows if they are kept in too few bits.
void make_integers_large(const Formula& formula, Arrays& inputs) {
  for (const Factor* factor : {&formula.left, &formula.right}) {
    const auto largest = static_cast<float>(largest_exact_integer(factor->type));
    rewrite(inputs.at(factor->tensor), [=](std::uint64_t i, float /*x*/) {
      return largest - static_cast<float>(random_bits(formula.depth, i) % 8);
    });
  }
}

/// Multiplies each term by the power of two that is nearest to `wanted`, as far as every type that
/// a kernel may use holds the result.
void scale_terms(const Formula& formula, Arrays& inputs, double wanted) {
  auto exponent = static_cast<int>(std::lround(std::log2(wanted)));
  if (formula.accumulate == DType::f16) exponent = std::clamp(exponent, -14, 4);
  const bool needs_f16 = formula.left.type == DType::f16 || formula.right.type == DType::f16 ||
                         is_block(formula.right.type) || formula.narrow_to == Narrowing::f16;
  const int left = needs_f16 ? std::clamp(exponent, -14, 14) : std::clamp(exponent, -50, 50);
  const int right =
      needs_f16 ? std::clamp(exponent - left, -13, 6) : std::clamp(exponent - left, -50, 50);
  multiply(inputs.at(formula.left.tensor), std::ldexp(1.0, left));
  if (is_block(formula.right.type)) {
    scale_blocks(inputs.at(formula.right.tensor), formula.right.type, std::ldexp(1.0F, right));
  } else {
    multiply(inputs.at(formula.right.tensor), std::ldexp(1.0, right));
  }
}

/// Integers cannot be made smaller, so their sums shrink by having fewer terms.
void thin_out_terms(const Formula& formula, Arrays& inputs, double share) {
  const double kept = std::max(share, 2.0 / static_cast<double>(formula.depth));
  if (kept >= 1) return;
  zero_terms(inputs, formula.left, [&](std::uint64_t row, std::uint64_t k) {
    return static_cast<double>(random_bits(row, k) >> 11) < kept * 0x1p53;
  });
}

/// From signs, makes alpha times the product spread as widely as the activation's curve.
void spread_product(const Formula& formula, Arrays& inputs) {
  const double depth = static_cast<double>(formula.depth) / static_cast<double>(formula.phases);
  const double wanted = formula.curve_spread() / std::abs(formula.alpha);
  if (!formula.has_integer_inputs()) {
    const double weight = is_block(formula.right.type)
                              ? typical_weight(inputs.at(formula.right.tensor), formula.right.type)
                              : 1;
    scale_terms(formula, inputs, wanted / (weight * std::sqrt(depth)));
    return;
  }
  const bool one_sided = formula.left.type == DType::u8 && formula.right.type == DType::u8;
  const double shrinkage = wanted / (one_sided ? 2 * depth : std::sqrt(depth));
  if (!formula.scales) {
    thin_out_terms(formula, inputs, one_sided ? shrinkage : shrinkage * shrinkage);
    return;
  }
  const double factor = std::clamp(shrinkage, 0x1p-60, 0x1p60);
  randomise(inputs, "scale_a", 0.5 * factor, 1.5 * factor);
  randomise(inputs, "scale_b", -2, 2);
}

/// Makes each addend, once it is scaled, uniform within `reach` of zero.
void spread_addends(const Formula& formula, Arrays& inputs, double reach) {
  for (const Addend& addend : formula.addends) {
    const double largest = std::min(reach / std::abs(addend.scale), 0x1p15);
    randomise(inputs, addend.tensor, -largest, largest);
  }
}

/// For a kernel that always applies its activation: the probe's sums, which are 4 to 16, are moved
/// to where the curve rises.
void move_probe_into_curve(const Formula& formula, Arrays& inputs) {
  const double spread = formula.curve_spread();
  spread_addends(formula, inputs, spread / 16);
  if (formula.has_integer_inputs()) return;
  if (formula.alpha < 0) multiply(inputs.at(formula.left.tensor), -1);
  const double wanted = spread / 16 / std::abs(formula.alpha);
  // Further scaling would go to the right factor, and cost block weights their exactness.
  scale_terms(formula, inputs, std::clamp(wanted, 0x1p-14, 0x1p10));
}

}  // namespace

std::vector<Pass> Contraction::extra_passes(Mode mode) const {
  std::vector<Pass> passes{Pass::integers};
  if (mode == Mode::fast && formula_.alpha != 0) passes.push_back(Pass::probe);
  if (formula_.has_epilogue()) passes.push_back(Pass::epilogue);
  return passes;
}

void Contraction::shape_data(Pass pass, Arrays& inputs) const {
  if (pass == Pass::values) return;
  if (pass == Pass::epilogue) spread_addends(formula_, inputs, formula_.curve_spread());
  if (formula_.alpha == 0) return;
  set_scales_to_one(formula_, inputs);
  if (pass == Pass::probe) {
    if (formula_.has_integer_inputs()) {
      make_integers_large(formula_, inputs);
    } else {
      approach_narrowed_values(formula_, inputs);
      keep_probe_terms(formula_, inputs);
    }
    if (formula_.activation.kind != ActivationKind::none) move_probe_into_curve(formula_, inputs);
    return;
  }
  make_bytes_small(formula_, inputs);
  if (pass == Pass::integers) {
    cancel_terms(inputs);
  } else {
    spread_product(formula_, inputs);
  }
}

std::vector<OtherReference> Contraction::fixed_epilogues() const {
  std::vector<OtherReference> references;
  // A bit for each of alpha, the addends' factors and the activation: whether it is compiled in.
  for (unsigned fixed = 1; fixed < 8 && formula_.has_epilogue(); ++fixed) {
    references.push_back(reference_if([fixed](Formula& formula) {
      if ((fixed & 1U) == 0 && formula.alpha != 0) formula.alpha = 1;
      for (Addend& addend : formula.addends) {
        if ((fixed & 2U) == 0) addend.scale = 1;
      }
      if ((fixed & 4U) == 0) formula.activation = {};
    }));
  }
  return references;
}

}  // namespace onegpu::app
