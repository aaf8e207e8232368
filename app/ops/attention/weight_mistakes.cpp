// Each key counts once where the scores are equal, so what is wrong is the weight that it gets.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "ops/attention/mistakes.hpp"

namespace onegpu::app::attention {
namespace {

Formula with_scale_times(const WrongRows& rows, double factor) {
  Formula formula = rows.right;
  formula.problem.scale = static_cast<float>(factor * rows.p.scale.value());
  return formula;
}

/// In Pass::rising, a larger scale moves the weight towards one end, and all columns one way.
std::optional<double> factor_of_scores(const WrongRows& rows) {
  const auto is_above = [&](double logarithm) {
    const RowOutput row = rows.under(with_scale_times(rows, std::exp2(logarithm)), rows.number);
    return std::reduce(row.expected.begin(), row.expected.end()) >
           std::reduce(row.actual.begin(), row.actual.end(), 0.0);
  };
  double low = -4;
  double high = 4;
  const bool above_at_low = is_above(low);
  while (high - low > 0x1p-12) {
    const double middle = (low + high) / 2;
    (is_above(middle) == above_at_low ? low : high) = middle;
  }
  const double factor = std::exp2(low);
  return rows.explains_first(with_scale_times(rows, factor)) ? std::optional(factor) : std::nullopt;
}

/// In Pass::rising a query has one term, and neighbouring KV heads differ in K alone.
std::optional<Mistake> misread_input(const WrongRows& rows) {
  const AttentionProblem& p = rows.p;
  const Place& query = rows.query;
  Formula neighbour = rows.right;
  neighbour.other_kv_head = [&](std::uint64_t head) {
    const std::uint64_t own = rows.right.kv_head(head);
    return own == 0 ? 1 : own - 1;
  };
  if (p.kv_heads > 1 && rows.explains_first(neighbour)) {
    return Mistake{"wrong-kv-head",
                   fmt::format("head {} has its own V, but another head's K", query.head)};
  }
  const std::string whose = fmt::format("query {} of head {}", query.position, query.head);
  if (rows.explains_first(with_scale_times(rows, 0))) {
    const std::vector<float> q = q_rows(p).read(rows.symptom.inputs.at("q"), query);
    const auto term = std::ranges::find_if(q, [](float x) { return x != 0; });
    return Mistake{"wrong-scores", fmt::format("the scores of {} lack the term of element {}",
                                               whose, term - q.begin())};
  }
  const std::optional<double> factor = factor_of_scores(rows);
  // Rounding Q to bf16 gives a factor too.
  if (!factor || std::abs(*factor - 1) < 0x1p-7) return {};
  if (rows.fits_others(with_scale_times(rows, *factor)))
    return Mistake{"wrong-scale", fmt::format("the scores are {:.3g} times their size", *factor)};
  return Mistake{
      "wrong-scores",
      fmt::format("the scores of {} are {:.3g} times their size, and those of others are "
                  "not: it may have another query's Q",
                  whose, *factor)};
}

/// Where a column of V is the same for all keys that have weight, no score can change the output.
std::optional<Mistake> missing_rescale(const WrongRows& rows) {
  for (const std::uint64_t index : rows.symptom.wrong) {
    const RowOutput row = rows.under(rows.right, index / rows.p.value_dim);
    for (std::size_t i = 0; i < row.actual.size(); ++i) {
      const double error = std::abs(row.actual[i] - row.expected[i]);
      if (std::abs(row.expected[i]) < 0.999 || error < std::max(0.05, row.allowed[i])) continue;
      return Mistake{"missing-rescale",
                     "keys of far lower scores keep their weight: when the maximum grows, or parts "
                     "are merged, the output or the softmax's sum is not rescaled"};
    }
  }
  return {};
}

/// Whatever a kernel does with a sink, it changes a row by one factor.
std::optional<Mistake> wrong_sink(const WrongRows& rows) {
  if (!rows.p.sinks) return {};
  Formula without = rows.right;
  without.problem.sinks = false;
  const RowOutput row = rows.under(without, rows.number);
  if (row.is_right()) return Mistake{"wrong-sink", "the sink is left out"};
  if (!row.factor() || rows.first.largest_error() < rows.first.peak() / 256) return {};
  return Mistake{"wrong-sink",
                 "the sink has the wrong weight: it is scaled, is another head's, counts more than "
                 "once, or does not have the maximum subtracted"};
}

Mistake unexplained(const WrongRows& rows) {
  const double share = rows.first.largest_error() / rows.first.peak();
  if (rows.symptom.pass == Pass::scores) {
    return {
        "precision-lost",
        "Q or K was narrowed, or the sums of their product (f16 and TF32 keep 11 bits, bf16 8)"};
  }
  if (share < 0x1p-6) {
    return {"precision-lost",
            fmt::format("only about {:.0f} bits are right: inputs, weights or sums were narrowed "
                        "(f16 and TF32 keep 11 bits, bf16 8)",
                        -std::log2(share))};
  }
  return {"wrong-scores",
          "each key counts once where all scores are equal, but not with its own weight: look at "
          "how Q and K are read and multiplied, and at the rescaling"};
}

}  // namespace

std::optional<Mistake> weight_mistake(const WrongRows& rows) {
  const Pass pass = rows.symptom.pass;
  const bool is_own_data = pass == Pass::values || pass == Pass::fresh;
  if (auto found = is_own_data ? rows.best_fitting(misread_keys(rows.p)) : std::nullopt)
    return found;
  if (auto found = rows.best_fitting(misread_scores(rows.p))) return found;
  if (is_own_data) return wrong_sink(rows);
  if (pass == Pass::weights) return wrong_sink(rows).value_or(unexplained(rows));
  if (pass != Pass::rising) return unexplained(rows);
  if (std::ranges::all_of(rows.first.actual, [](float x) { return x == 0; }))
    return no_maximum(rows.p);
  if (auto found = misread_input(rows)) return found;
  return missing_rescale(rows).value_or(unexplained(rows));
}

}  // namespace onegpu::app::attention
