#include "ops/attention/misreadings.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

namespace onegpu::app::attention {
namespace {

class Misreadings {
 public:
  explicit Misreadings(const AttentionProblem& p) : p_(p) {}

  void add(std::string pattern, std::string explanation,
           const std::function<void(Formula&)>& change) {
    all.push_back({std::move(pattern), std::move(explanation), {p_}});
    change(all.back().formula);
  }

  void add_shift(std::string pattern, std::string explanation, std::int64_t first,
                 std::int64_t last) {
    add(std::move(pattern), std::move(explanation), [=](Formula& f) {
      f.first_key_shift = first;
      f.last_key_shift = last;
    });
  }

  void add_scale(std::string explanation, double scale) {
    if (std::abs(scale - p_.scale.value()) <= 1e-6 * std::abs(scale)) return;
    add("wrong-scale", std::move(explanation),
        [=](Formula& f) { f.problem.scale = static_cast<float>(scale); });
  }

  void add_score(std::string pattern, std::string explanation,
                 const std::function<double(double product, double bias)>& score) {
    add(std::move(pattern), std::move(explanation), [&](Formula& f) { f.score = score; });
  }

  std::vector<Misreading> all;

 private:
  const AttentionProblem& p_;
};

void add_rules(const AttentionProblem& p, Misreadings& list) {
  // For one query, the last key is dropped or the one after it is read, and those have names.
  for (const std::int64_t shift : {-1, 1}) {
    const std::string what = shift < 0 ? "a query does not see the key at its own position"
                                       : "a query also sees the key after its own position";
    if (p.queries > 1) list.add_shift("causal-off-by-one", what, 0, shift);
    if (p.window == 0) continue;
    list.add_shift("causal-off-by-one", what + ", and its window moves with that", shift, shift);
    list.add_shift("window-off-by-one",
                   fmt::format("the window holds one key too {}", shift < 0 ? "many" : "few"),
                   shift, 0);
  }
  if (p.queries != p.keys) {
    const auto shift = static_cast<std::int64_t>(p.queries) - static_cast<std::int64_t>(p.keys);
    list.add_shift("causal-from-start",
                   "the causal rule is aligned to the start, as is_causal is in PyTorch: query i "
                   "sees the keys up to i, and not up to i + keys - queries",
                   shift, shift);
  }
  if (p.window != 0) {
    list.add("window-missing", "a query also sees the keys before its window",
             [](Formula& f) { f.problem.window = 0; });
  }
  list.add("causal-missing", "every query sees every key",
           [](Formula& f) { f.problem.causal = false; });
}

void add_caps(const AttentionProblem& p, Misreadings& list) {
  const double scale = p.scale.value();
  const auto cap = [c = double{p.softcap}](double x) { return c * std::tanh(x / c); };
  list.add("wrong-cap", "the scores are not capped", [](Formula& f) { f.problem.softcap = 0; });
  list.add_score("wrong-cap", "the cap comes before the scale, and not after it",
                 [=](double product, double bias) { return scale * cap(product) + bias; });
  list.add_score(
      "wrong-cap", "a score is not divided by the cap before tanh",
      [=, c = p.softcap](double product, double bias) { return cap(c * scale * product) + bias; });
  if (p.mask) {
    list.add_score("wrong-cap", "the cap comes after the mask, and not before it",
                   [=](double product, double bias) { return cap(scale * product + bias); });
    list.add_score("wrong-cap", "the cap comes after the mask, and not before it",
                   [=](double product, double bias) {
                     return std::isinf(bias) ? bias : cap(scale * product + bias);
                   });
  }
  if (p.sinks)
    list.add("wrong-sink", "the sink is capped", [](Formula& f) { f.caps_sinks = true; });
}

void add_masks(const AttentionProblem& p, Misreadings& list) {
  const double scale = p.scale.value();
  const auto add_factor = [&](std::string pattern, std::string explanation, double factor) {
    list.add_score(std::move(pattern), std::move(explanation),
                   [=, c = double{p.softcap}](double product, double bias) {
                     const double x = c == 0 ? scale * product : c * std::tanh(scale * product / c);
                     return std::isinf(bias) ? bias : x + factor * bias;
                   });
  };
  if (p.alibi != 0) {
    list.add("wrong-mask", "the mask is not multiplied by the head's slope",
             [](Formula& f) { f.problem.alibi = 0; });
  }
  add_factor("wrong-scale", "the scale comes after the mask, and so multiplies it", scale);
  add_factor("wrong-mask", "the mask hides keys, but its other values are not added", 0);
  add_factor("wrong-mask", "the mask goes into exp2 without the factor log2(e)", std::numbers::ln2);
}

}  // namespace

std::vector<Misreading> misread_keys(const AttentionProblem& p) {
  Misreadings list(p);
  if (p.causal) add_rules(p, list);
  if (p.mask)
    list.add("wrong-mask", "the mask is not applied", [](Formula& f) { f.problem.mask = false; });
  if (p.kv_heads > 1 && p.kv_heads < p.heads) {
    list.add("wrong-kv-head",
             "head h uses K and V of h mod kv_heads, and not of h / (heads / kv_heads)",
             [&](Formula& f) {
               f.other_kv_head = [count = p.kv_heads](std::uint64_t head) { return head % count; };
             });
  }
  const bool heads_first = p.layout == AttentionLayout::bhsd;
  list.add("wrong-layout",
           fmt::format("the tensors were taken for {}", heads_first ? "bshd" : "bhsd"),
           [=](Formula& f) {
             f.problem.layout = heads_first ? AttentionLayout::bshd : AttentionLayout::bhsd;
           });
  return list.all;
}

std::vector<Misreading> misread_scores(const AttentionProblem& p) {
  Misreadings list(p);
  const double scale = p.scale.value();
  const auto width = static_cast<double>(p.head_dim);
  // Where the cap flattens every score, only a fine output tells those two apart.
  list.add_scale(p.softcap == 0 ? "the scores are not scaled"
                                : "the scores are not scaled, or not before the cap",
                 1);
  list.add_scale("the scale is 1 / sqrt(head_dim), and not the problem's", 1 / std::sqrt(width));
  list.add_scale("the scores are scaled twice", scale * scale);
  list.add_scale("the scores are divided by the scale", 1 / scale);
  list.add_scale("the scale is 1 / sqrt(value_dim)",
                 1 / std::sqrt(static_cast<double>(p.value_dim)));
  list.add_scale("the scores go into exp2 without the factor log2(e)", scale * std::numbers::ln2);
  list.add_scale("the scores have the factor log2(e) twice, or go into exp with it",
                 scale * std::numbers::log2e);
  list.add_scale("all scores are equal, as if Q or the scale were 0", 0);
  if (p.softcap != 0) add_caps(p, list);
  if (p.mask) add_masks(p, list);
  for (const DType type : {DType::f16, DType::bf16}) {
    if (p.softcap != 0) break;
    const auto rounded = [=](double x) {
      return decode(type, encode(type, static_cast<float>(x)));
    };
    const std::string what = fmt::format("the scores are rounded to {}", name(type));
    list.add_score("sums-in-16-bits", what,
                   [=](double product, double bias) { return scale * rounded(product) + bias; });
    list.add_score("sums-in-16-bits", what,
                   [=](double product, double bias) { return rounded(scale * product) + bias; });
  }
  return list.all;
}

}  // namespace onegpu::app::attention
