// The data on which a Contraction is run besides the case's own. See docs/internals/test-data.md.
#include <algorithm>
#include <cmath>

#include "arrays/rewrite.hpp"
#include "ops/contraction.hpp"
#include "ops/eight_bits.hpp"
#include "ops/epilogue.hpp"
#include "ops/input_rounding.hpp"
#include "ops/quantised/block_data.hpp"
#include "ops/random.hpp"
#include "ops/range_data.hpp"
#include "ops/sparse_data.hpp"

namespace onegpu::app {
namespace {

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
  if (may_round_to_8_bits(formula)) return keep_8_bit_probe_terms(formula.left, depth, inputs);
  if (depth <= probe_terms) return;
  // An activation that is alone in its block would come through 8 bits unharmed.
  const std::uint64_t together = is_block(formula.right.type) ? 2 : 1;
  const std::uint64_t places = depth / together;
  keep_terms(inputs, formula.left, [&](std::uint64_t row) {
    std::vector<KeptTerm> kept;
    for (std::uint64_t draw = 0; draw * together < probe_terms; ++draw) {
      const std::uint64_t place =
          draw == 0 ? places - 1 : (random_bits(draw, row) >> 32) * places >> 32;
      for (std::uint64_t i = 0; i < together; ++i) kept.push_back({place * together + i});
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
    rewrite_bits(inputs.at(factor->tensor),
                 [=](std::uint64_t /*i*/, std::uint32_t bits) { return bits | lost_bits; });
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
                         is_block(formula.right.type) || permits_f16(formula.narrow_to);
  const int highest = may_round_to_8_bits(formula) ? 8 : 14;
  const int left = needs_f16 ? std::clamp(exponent, -14, highest) : std::clamp(exponent, -50, 50);
  const int right =
      needs_f16 ? std::clamp(exponent - left, -13, 6) : std::clamp(exponent - left, -50, 50);
  multiply(inputs.at(formula.left.tensor), std::ldexp(1.0, left));
  if (right == 0) return;
  if (is_block(formula.right.type)) {
    scale_blocks(inputs.at(formula.right.tensor), formula.right.type,
                 [factor = std::ldexp(1.0F, right)](std::uint64_t /*block*/) { return factor; });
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

/// Keeps the sums of dense signs exact, whatever is permitted. Returns the size of a typical term.
double keep_signs_exact(const Formula& formula, Arrays& inputs) {
  if (!may_round_to_8_bits(formula) || !formula.sums_signs_exactly()) return 1;
  make_signs_exact_in_8_bits(formula.left, formula.depth, inputs);
  return rms_of_marked_signs;
}

/// From signs, makes alpha times the product spread as widely as the activation's curve.
void spread_product(const Formula& formula, Arrays& inputs) {
  const double depth = static_cast<double>(formula.depth) / static_cast<double>(formula.phases);
  const double wanted = formula.curve_spread() / std::abs(formula.alpha);
  if (!formula.has_integer_inputs()) {
    const double weight = is_block(formula.right.type)
                              ? typical_weight(inputs.at(formula.right.tensor), formula.right.type)
                              : 1;
    const double term = weight * keep_signs_exact(formula, inputs);
    scale_terms(formula, inputs, wanted / (term * std::sqrt(depth)));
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

/// An argument at which the activation passes an error on.
double sloping_point(const Formula& formula) {
  const double spread = formula.curve_spread();
  const auto curve = [&](double x) { return activate_exactly(formula.activation, {x}).value; };
  for (const double multiple : {0.5, 1.0, 2.0, 4.0, -0.5, -1.0, -2.0, -4.0}) {
    if (const double x = multiple * spread; curve(0.8 * x) != curve(1.25 * x)) return x;
  }
  return spread;
}

/// Scales the probe's sums so that neither the addends nor a flat activation hide their error.
void move_probe_into_curve(const Formula& formula, Arrays& inputs) {
  const double point = sloping_point(formula);
  spread_addends(formula, inputs, std::abs(point) / 8);
  if (formula.has_integer_inputs()) return;
  if (point * formula.alpha < 0) multiply(inputs.at(formula.left.tensor), -1);
  const auto terms = static_cast<double>(std::min(formula.depth, probe_terms));
  const double typical_sum = is_block(formula.right.type) ? 1 : 1.5 * 1.5 * terms;
  // Further scaling would go to the right factor, and cost block weights their exactness.
  scale_terms(formula, inputs,
              std::clamp(std::abs(point / formula.alpha) / typical_sum, 0x1p-14, 0x1p10));
}

void shape_probe(const Formula& formula, Arrays& inputs) {
  if (formula.has_integer_inputs()) return make_integers_large(formula, inputs);
  approach_narrowed_values(formula, inputs);
  keep_probe_terms(formula, inputs);
}

}  // namespace

std::vector<PassRun> Contraction::extra_passes(Mode mode) const {
  const Formula& f = formula_;
  const bool probes = mode == Mode::fast && f.alpha != 0;
  std::vector<PassRun> runs;
  const auto add_if = [&](bool wanted, Pass pass, std::uint64_t rounds = 1) {
    for (std::uint64_t round = 0; wanted && round < rounds; ++round) runs.emplace_back(pass, round);
  };
  add_if(true, Pass::integers);
  add_if(needs_sparse_data(f), Pass::sparse, sparse_rounds(f));
  add_if(probes, Pass::probe);
  add_if(f.has_epilogue(), Pass::epilogue);
  add_if(probes && !f.is_plain() && !f.sums_signs_exactly(), Pass::fused_sparse, sparse_rounds(f));
  add_if(probes && !f.is_plain(), Pass::fused_probe);
  // The probe of integers already has the largest sums that they can give.
  add_if(!f.has_integer_inputs() || f.scales, Pass::range, range_rounds(f));
  return runs;
}

void Contraction::shape_data(PassRun run, Arrays& inputs) const {
  const Formula& f = formula_;
  const Pass pass = run.pass;
  if (pass == Pass::values || pass == Pass::fresh) return;
  if (pass == Pass::epilogue || pass == Pass::fused_sparse) {
    spread_addends(f, inputs, f.curve_spread());
  }
  if (pass == Pass::range) spread_addends_over_range(f, inputs);
  if (f.alpha == 0) return;
  set_scales_to_one(f, inputs);
  make_bytes_small(f, inputs);
  switch (pass) {
    case Pass::integers:
      cancel_terms(inputs);
      keep_signs_exact(f, inputs);
      return;
    case Pass::sparse:
      make_sparse(f, run.round, inputs);
      return cancel_terms(inputs);
    case Pass::probe:
      return shape_probe(f, inputs);
    case Pass::epilogue:
      return spread_product(f, inputs);
    case Pass::fused_sparse:
      return scale_terms(f, inputs,
                         f.curve_spread() / std::abs(f.alpha) / make_sparse(f, run.round, inputs));
    case Pass::fused_probe:
      shape_probe(f, inputs);
      return move_probe_into_curve(f, inputs);
    default:
      return spread_factors_over_range(f, run.round, inputs);
  }
}

Tolerance Contraction::tolerance(Pass pass) const {
  if (pass == Pass::fused_sparse && may_round_to_8_bits(formula_)) return Tolerance::likely;
  const bool dense_signs = pass == Pass::integers || pass == Pass::epilogue;
  return dense_signs && !formula_.sums_signs_exactly() ? Tolerance::likely : traits(pass).tolerance;
}

OtherReference Contraction::flushing_reference() const {
  if (formula_.left.type != DType::f16 && formula_.right.type != DType::f16) return {};
  return reference_if([](Formula& formula) { formula.may_flush_f16 = true; });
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
