// The mistakes that a GEMM and a convolution can both make: in the epilogue, and in the terms.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>

#include "arrays/rewrite.hpp"
#include "model/values.hpp"
#include "ops/contraction.hpp"
#include "ops/input_rounding.hpp"
#include "ops/quantised/mistakes.hpp"
#include "ops/random.hpp"

namespace onegpu::app {
namespace {

/// Lists formulas that differ by one more mistake from an operation's own.
class EpilogueMistakes {
 public:
  EpilogueMistakes(const Contraction& operation, const Formula& so_far)
      : operation_(operation), right_(so_far) {
    for (std::size_t i = 0; i < right_.addends.size(); ++i) add_those_of_addend(i);
    add_those_of_activation();
    if (right_.scales) {
      add("scales-ignored", "the sums were not multiplied by scale_a and scale_b",
          [](Formula& f) { f.scales = false; });
    }
    if (right_.alpha == 0 || right_.alpha == 1) return;
    add("alpha-ignored", "the product was not scaled by alpha", [](Formula& f) { f.alpha = 1; });
    add("alpha-on-addends", "alpha scaled what is added to the product too", [](Formula& f) {
      for (Addend& addend : f.addends) addend.scale *= f.alpha;
    });
  }

  std::vector<Mistake> all;

 private:
  void add(std::string pattern, std::string explanation,
           const std::function<void(Formula&)>& change) {
    Formula mistaken = right_;
    change(mistaken);
    all.push_back({.pattern = std::move(pattern),
                   .explanation = std::move(explanation),
                   .computed = operation_.reference_if([&](Formula& f) { f = mistaken; }),
                   .further = [&operation = operation_, mistaken] {
                     return EpilogueMistakes(operation, mistaken).all;
                   }});
  }

  void add_those_of_addend(std::size_t i) {
    const std::string& tensor = right_.addends[i].tensor;
    const bool in_place = tensor == operation_.output().name;
    const std::string what = in_place ? "beta * " + tensor : "the " + tensor;
    add(in_place ? "beta-ignored" : tensor + "-missing", what + " was not added",
        [i](Formula& f) { f.addends.erase(f.addends.begin() + static_cast<std::ptrdiff_t>(i)); });
    if (right_.addends[i].scale != 1) {
      add("beta-taken-for-1", tensor + " was added without its factor beta",
          [i](Formula& f) { f.addends[i].scale = 1; });
    }
    if (right_.activation.kind == ActivationKind::none) return;
    add((in_place ? "beta" : tensor) + "-after-activation",
        what + " was added after the activation, which comes last",
        [i](Formula& f) { f.addends[i].after_activation = true; });
  }

  void add_those_of_activation() {
    if (right_.activation != operation_.formula().activation) return;
    for (std::size_t index = 0; index < activation_names.size(); ++index) {
      const auto kind = static_cast<ActivationKind>(index);
      const Activation other =
          kind == ActivationKind::clip ? Activation{kind, 0, 6} : Activation::with_defaults(kind);
      if (other == right_.activation) continue;
      const auto change = [other](Formula& f) { f.activation = other; };
      if (kind == ActivationKind::none) {
        add("activation-missing", "the activation was not applied", change);
      } else {
        add("wrong-activation",
            fmt::format("the activation that was applied is {}", to_text(other)), change);
      }
    }
  }

  const Contraction& operation_;
  const Formula& right_;
};

/// Zeroes term `dropped(row)` of each row.
std::function<void(Arrays&)> dropping(const Formula& formula,
                                      std::function<std::uint64_t(std::uint64_t row)> dropped) {
  return [&formula, dropped = std::move(dropped)](Arrays& inputs) {
    zero_terms(inputs, formula.left,
               [&](std::uint64_t row, std::uint64_t k) { return k != dropped(row); });
  };
}

/// The next rounding below those that the formula allows, if there is one.
std::optional<InputRounding> forbidden_rounding(const Formula& formula) {
  const std::uint32_t kept =
      std::min(InputRounding::of(formula.narrow_to).precision,
               std::max(traits(formula.left.type).precision, traits(formula.right.type).precision));
  for (const Narrowing narrowing : {Narrowing::tf32, Narrowing::bf16}) {
    if (InputRounding::of(narrowing).precision < kept) return InputRounding::of(narrowing);
  }
  return {};
}

void round_factors(const Formula& formula, const InputRounding& rounding, Arrays& inputs) {
  for (const Factor* factor : {&formula.left, &formula.right}) {
    Array& array = inputs.at(factor->tensor);
    for (std::uint64_t i = 0; i < array.size(); ++i) array.set(i, rounding.nearest(array.get(i)));
  }
}

}  // namespace

std::vector<Mistake> Contraction::mistakes() const {
  std::vector<Mistake> known = layout_mistakes();
  std::ranges::move(EpilogueMistakes(*this, formula_).all, std::back_inserter(known));
  if (formula_.alpha == 0) return known;
  known.push_back({"last-term-dropped", "each sum lacks its last term",
                   dropping(formula_, [last = formula_.depth - 1](auto /*row*/) { return last; })});
  if (is_block(formula_.right.type)) {
    std::ranges::move(block_mistakes(formula_), std::back_inserter(known));
  }
  return known;
}

std::vector<Mistake> Contraction::subtle_mistakes() const {
  if (formula_.alpha == 0) return {};
  const auto any_term = [depth = formula_.depth](std::uint64_t row) {
    return random_bits(0, row) % depth;
  };
  std::vector<Mistake> subtle{{"dropped-term", "a dropped term", dropping(formula_, any_term)}};
  if (formula_.narrow_to == Narrowing::q8) {
    subtle.push_back(
        {"narrowed-input", "activations with fewer than 8 bits", [this](Arrays& inputs) {
           rewrite(inputs.at(formula_.left.tensor),
                   [](auto /*i*/, float x) { return InputRounding{.precision = 5}.nearest(x); });
         }});
  } else if (is_block(formula_.right.type)) {
    subtle.push_back({"narrowed-input", "activations that were rounded to 8 bits",
                      rounding_to_8_bits(formula_, run_weights, DType::f32)});
  } else if (const auto rounding = forbidden_rounding(formula_)) {
    subtle.push_back({"narrowed-input", "a narrowed input", [this, rounding](Arrays& inputs) {
                        round_factors(formula_, *rounding, inputs);
                      }});
  }
  return subtle;
}

}  // namespace onegpu::app
