// The steps of deterministic mode, which docs/attention.md lists.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <span>

#include "ops/attention/formula.hpp"
#include "ops/product_sums.hpp"

namespace onegpu::app::attention {
namespace {

constexpr float hidden = -std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// The online softmax of one query.
class RunningSums {
 public:
  RunningSums(float sink, std::uint64_t columns)
      : maximum_(sink), total_(sink == hidden ? 0 : 1), sums_(columns) {}

  /// `values` has a row for each score, and those are `pitch` apart.
  void add_block(std::span<const float> scores, const float* values, std::uint64_t pitch) {
    float highest = maximum_;
    for (const float score : scores) highest = score > highest ? score : highest;
    if (highest > maximum_) {
      const float factor = softmax_decay(highest - maximum_);
      total_ *= factor;
      for (float& sum : sums_) sum *= factor;
      maximum_ = highest;
    }
    for (std::size_t j = 0; j < scores.size(); ++j) {
      if (scores[j] == hidden) continue;
      const float gap = maximum_ - scores[j];
      const float weight = std::isnan(gap) ? not_a_number : softmax_decay(gap);
      total_ += weight;
      for (std::size_t d = 0; d < sums_.size(); ++d) sums_[d] += weight * values[j * pitch + d];
    }
  }

  void append_output(std::vector<double>& output) const {
    if (total_ == 0 || std::isnan(total_)) {
      output.insert(output.end(), sums_.size(), total_ == 0 ? 0 : not_a_number);
      return;
    }
    const float reciprocal = softmax_reciprocal(total_);
    for (const float sum : sums_) output.push_back(sum * reciprocal);
  }

 private:
  float maximum_, total_;
  std::vector<float> sums_;
};

float capped_score(const AttentionProblem& p, float product) {
  const float score = product * p.scale.value();
  if (p.softcap == 0) return score;
  return p.softcap * activate({ActivationKind::tanh}, score * (1.0F / p.softcap));
}

}  // namespace

std::vector<double> deterministic_output(const AttentionProblem& p, const Arrays& inputs,
                                         const QueryGroup& group) {
  constexpr std::uint64_t block = deterministic_key_block;
  const std::vector<float> q = transposed_queries(p, inputs, group);
  const Array* mask = p.mask ? &inputs.at("mask") : nullptr;
  std::vector<RunningSums> rows;
  std::vector<float> slopes;
  for (const Place& query : group.queries) {
    rows.emplace_back(p.sinks ? inputs.at("sinks").get(query.head) : hidden, group.columns);
    slopes.push_back(alibi_slope(p, query.head));
  }
  ProductSums<float> products(textbook_kernel(best_vector_level()));
  std::vector<float> k(block * p.head_dim);
  std::vector<float> v(block * p.value_dim);
  for (std::uint64_t first = group.keys.begin / block * block; first < group.keys.end;
       first += block) {
    const std::uint64_t count = std::min(block, group.keys.end - first);
    k_rows(p).read(inputs.at("k"), {group.batch, group.kv_head, first}, count, k.data());
    v_rows(p).read(inputs.at("v"), {group.batch, group.kv_head, first}, count, v.data());
    products.reset({.rows = count, .columns = rows.size()});
    products.add({k.data(), q.data(), p.head_dim}, std::identity(), std::identity());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::uint64_t position = group.queries[row].position;
      const KeyRange reach = keys_in_reach(p, position);
      std::array<float, block> scores{};
      for (std::uint64_t j = 0; j < count; ++j) {
        const float bias = mask != nullptr ? mask->get(position * p.keys + first + j) : 0;
        const bool seen = reach.contains(first + j) && bias != hidden;
        scores[j] = seen ? capped_score(p, products.at(j, row)) : hidden;
        if (seen && mask != nullptr) scores[j] += slopes[row] * bias;
      }
      rows[row].add_block(std::span(scores).first(count), &v[group.column], p.value_dim);
    }
  }
  std::vector<double> output;
  for (const RunningSums& row : rows) row.append_output(output);
  return output;
}

}  // namespace onegpu::app::attention
