// docs/internals/error-bounds.md derives the errors.
#include "ops/attention/scores.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>

#include "ops/attention/permissions.hpp"
#include "ops/epilogue.hpp"
#include "ops/product_sums.hpp"

namespace onegpu::app::attention {
namespace {

constexpr double hidden = -std::numeric_limits<double>::infinity();

/// Written apart from the library's alibi_slope(), so that the two share no mistake.
double slope_of(const AttentionProblem& p, std::uint64_t head) {
  const auto whole = static_cast<double>(std::bit_floor(p.heads));
  const auto h = static_cast<double>(head);
  return std::exp2(-p.alibi * (h < whole ? h + 1 : h - whole + 0.5) / whole);
}

class Scorer {
 public:
  Scorer(const Formula& formula, const Arrays& inputs, const QueryGroup& group)
      : formula_(formula),
        p_(formula.problem),
        inputs_(inputs),
        group_(group),
        q_(transposed_queries(p_, inputs, group)),
        beside_magnitudes_(q_.size()),
        beside_losses_(q_.size()),
        tanh_accuracy_(WeightRounding(p_).relative() > 0 ? 0x1p-11 : 0x1p-14),
        k_(k_slice(p_)),
        products_(fused_kernel(best_vector_level())),
        errors_(products_) {
    for (std::size_t row = 0; row < group.queries.size(); ++row) prepare(row);
  }

  std::vector<Scores> scores() && {
    for (std::uint64_t first = group_.keys.begin; first < group_.keys.end; first += slice_keys) {
      const KeyRange slice{first, std::min(first + slice_keys, group_.keys.end)};
      multiply(slice);
      for (std::size_t row = 0; row < rows_.size(); ++row) finish(row, slice);
    }
    return std::move(rows_);
  }

 private:
  /// The error of q . k is linear in the magnitudes and the losses of k. This finds the factors.
  void prepare(std::size_t row) {
    const Place& query = group_.queries[row];
    const std::vector<float> q = q_rows(p_).read(inputs_.at("q"), query);
    const std::vector<float> losses = query_losses(p_, q);
    const auto terms = static_cast<double>(std::ssize(q) - std::ranges::count(q, 0.0F));
    const bool in_f16 = p_.accumulate == DType::f16;
    const double share = 4 * (terms + 4) * unit_roundoff + (in_f16 ? terms * 0x1p-11 : 0);
    for (std::size_t d = 0; d < q.size(); ++d) {
      const std::size_t at = d * group_.queries.size() + row;
      beside_magnitudes_[at] = static_cast<float>(share * (std::abs(q[d]) + losses[d]) + losses[d]);
      beside_losses_[at] = beside_magnitudes_[at] + std::abs(q[d]);
    }
    const double largest = in_f16 ? InputRounding::largest_f16 : std::numeric_limits<float>::max();
    limits_.push_back({.underflow = terms * (in_f16 ? 0x1p-13 : 0x1p-125),
                       .overflow = share * largest / std::max(1.0F, 2 * std::abs(*p_.scale))});

    double sink = p_.sinks ? inputs_.at("sinks").get(query.head) : hidden;
    if (formula_.caps_sinks) sink = p_.softcap * std::tanh(sink / p_.softcap);
    rows_.push_back({std::vector<double>(group_.keys.size(), hidden),
                     std::vector<float>(group_.keys.size()), sink});
  }

  void multiply(const KeyRange& slice) {
    k_.values.resize(slice.size() * p_.head_dim);
    k_rows(p_).read(inputs_.at("k"), {group_.batch, group_.kv_head, slice.begin}, slice.size(),
                    k_.values.data());
    k_.measure();
    const auto add = [&](ProductSums<double>& sums, const auto& of_keys, const auto& of_queries) {
      sums.add({of_keys.data(), of_queries.data(), p_.head_dim}, std::identity(), std::identity());
    };
    products_.reset({.rows = slice.size(), .columns = rows_.size()});
    errors_.reset({.rows = slice.size(), .columns = rows_.size()});
    add(products_, k_.values, q_);
    add(errors_, k_.magnitudes, beside_magnitudes_);
    if (!k_.losses.empty()) add(errors_, k_.losses, beside_losses_);
  }

  void finish(std::size_t row, const KeyRange& slice) {
    const Place& query = group_.queries[row];
    const KeyRange reach = formula_.reach(query);
    const double slope = slope_of(p_, query.head);
    // A kernel may find the slope as a power of a rounded base.
    const double bias_accuracy = p_.alibi == 0 ? 8 * unit_roundoff : 0x1p-17;
    const Array* mask = p_.mask ? &inputs_.at("mask") : nullptr;
    Scores& scores = rows_[row];
    for (std::uint64_t key = std::max(slice.begin, reach.begin);
         key < std::min(slice.end, reach.end); ++key) {
      const double bias = mask != nullptr ? slope * mask->get(query.position * p_.keys + key) : 0;
      if (bias == hidden && !formula_.score) continue;
      const double product = products_.at(key - slice.begin, row);
      const double error = std::isfinite(product) ? errors_.at(key - slice.begin, row) : 0;
      scores.may_overflow = scores.may_overflow || !(error < limits_[row].overflow);
      const Bounded x =
          capped({*p_.scale * product, std::abs(*p_.scale) * (error + limits_[row].underflow)});
      const std::uint64_t at = key - group_.keys.begin;
      scores.values[at] = formula_.score ? formula_.score(product, bias) : x.value + bias;
      if (!std::isfinite(x.value + bias)) continue;
      // Kernels scale a score and the maximum apart, so exp gets their rounding errors.
      scores.may_overflow = scores.may_overflow || 4 * unit_roundoff * std::abs(x.value) > 1;
      scores.errors[at] = static_cast<float>(x.bound + 8 * unit_roundoff * std::abs(x.value) +
                                             bias_accuracy * std::abs(bias));
    }
  }

  [[nodiscard]] Bounded capped(Bounded x) const {
    const double cap = p_.softcap;
    if (cap == 0) return x;
    const double t = std::tanh(x.value / cap);
    const double steepest = x.bound < cap / 8 ? std::min(1.0, 1.3 * (1 - t * t)) : 1;
    return {cap * t,
            std::min(2 * cap, steepest * x.bound) + cap * (0x1p-20 + tanh_accuracy_ * std::abs(t))};
  }

  struct Limits {
    double underflow;  ///< What the terms of a product can lose by it.
    double overflow;   ///< The error of a product whose terms add up to the largest number.
  };

  const Formula& formula_;
  const AttentionProblem& p_;
  const Arrays& inputs_;
  const QueryGroup& group_;
  std::vector<float> q_, beside_magnitudes_, beside_losses_;  ///< A query in each column.
  double tanh_accuracy_;
  InputSlice k_;
  ProductSums<double> products_, errors_;
  std::vector<Limits> limits_;
  std::vector<Scores> rows_;
};

}  // namespace

std::vector<float> transposed_queries(const AttentionProblem& p, const Arrays& inputs,
                                      const QueryGroup& group) {
  const std::size_t count = group.queries.size();
  std::vector<float> q(p.head_dim * count);
  for (std::size_t row = 0; row < count; ++row) {
    const std::uint64_t start = q_rows(p).number_of(group.queries[row]) * p.head_dim;
    inputs.at("q").read(start, 1, p.head_dim, &q[row], count);
  }
  return q;
}

std::vector<Scores> scores_of(const Formula& formula, const Arrays& inputs,
                              const QueryGroup& group) {
  return Scorer(formula, inputs, group).scores();
}

}  // namespace onegpu::app::attention
