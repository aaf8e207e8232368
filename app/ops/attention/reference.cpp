#include "ops/attention/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <span>
#include <utility>

namespace onegpu::app::attention {
namespace {

/// A thread holds no more scores than this at once, which is 48 MiB.
constexpr std::uint64_t most_scores = 1U << 22;

/// Consecutive elements of one query's output.
struct Stretch {
  Place query;
  std::uint64_t column, length;
  std::uint64_t in_block;  ///< The place of the first.
};

/// Where a KV head holds Inf or NaN.
struct NonFinite {
  bool in_k = false;
  std::vector<bool> in_columns_of_v;
};

bool has_non_finite(const std::vector<float>& row) {
  return !std::ranges::all_of(row, [](float x) { return std::isfinite(x); });
}

class AttentionReference final : public Reference {
 public:
  AttentionReference(const AttentionProblem& p, const Arrays& inputs)
      : formula_{p}, p_(formula_.problem), inputs_(inputs) {}

  void evaluate(const Block& block, Tolerance tolerance, Expected& expected) override {
    expected.values.resize(block.size());
    expected.bounds.resize(block.size());
    expected.magnitudes.resize(tolerance == Tolerance::none ? 0 : block.size());
    const std::size_t at_once = std::max<std::size_t>(1, most_scores / p_.keys);
    for (const auto& [kv_head, stretches] : stretches_by_kv_head(block)) {
      for (std::size_t first = 0; first < stretches.size(); first += at_once) {
        const std::size_t count = std::min(at_once, stretches.size() - first);
        evaluate(std::span(stretches).subspan(first, count), tolerance, expected);
      }
    }
  }

  bool may_be_nan(std::uint64_t index) override {
    const Place query = o_rows(p_).place_of(index / p_.value_dim);
    if (p_.sinks && !(inputs_.at("sinks").get(query.head) < std::numeric_limits<float>::infinity()))
      return true;
    const NonFinite& found = non_finite_in(query.batch, formula_.kv_head(query.head));
    return found.in_k || found.in_columns_of_v[index % p_.value_dim] ||
           has_non_finite(q_rows(p_).read(inputs_.at("q"), query));
  }

 private:
  /// A block lies in one sequence of the batch.
  [[nodiscard]] std::map<std::uint64_t, std::vector<Stretch>> stretches_by_kv_head(
      const Block& block) const {
    std::map<std::uint64_t, std::vector<Stretch>> stretches;
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      for (std::uint64_t j = 0; j < block.columns;) {
        const std::uint64_t index = extent_of(p_).index(block, i, j);
        const Place query = o_rows(p_).place_of(index / p_.value_dim);
        const std::uint64_t column = index % p_.value_dim;
        const std::uint64_t length = std::min(p_.value_dim - column, block.columns - j);
        stretches[formula_.kv_head(query.head)].push_back(
            {query, column, length, i * block.columns + j});
        j += length;
      }
    }
    return stretches;
  }

  [[nodiscard]] QueryGroup group_of(std::span<const Stretch> stretches) const {
    const Place& first = stretches.front().query;
    QueryGroup group{.batch = first.batch,
                     .kv_head = formula_.kv_head(first.head),
                     .column = p_.value_dim,
                     .keys = formula_.reach(first)};
    std::uint64_t end_column = 0;
    for (const Stretch& stretch : stretches) {
      const KeyRange reach = formula_.reach(stretch.query);
      group.queries.push_back(stretch.query);
      group.keys = {std::min(group.keys.begin, reach.begin), std::max(group.keys.end, reach.end)};
      group.column = std::min(group.column, stretch.column);
      end_column = std::max(end_column, stretch.column + stretch.length);
    }
    group.columns = end_column - group.column;
    return group;
  }

  void evaluate(std::span<const Stretch> stretches, Tolerance tolerance, Expected& expected) const {
    const QueryGroup group = group_of(stretches);
    const Expected rows = tolerance == Tolerance::none
                              ? Expected{deterministic_output(p_, inputs_, group)}
                              : bounded_output(formula_, inputs_, group, tolerance);
    for (const auto part : {&Expected::values, &Expected::bounds, &Expected::magnitudes}) {
      for (std::size_t row = 0; row < stretches.size() && !(rows.*part).empty(); ++row) {
        const Stretch& stretch = stretches[row];
        std::copy_n(&(rows.*part)[row * group.columns + stretch.column - group.column],
                    stretch.length, &(expected.*part)[stretch.in_block]);
      }
    }
  }

  const NonFinite& non_finite_in(std::uint64_t batch, std::uint64_t kv_head) {
    const auto [entry, is_new] = non_finite_.try_emplace({batch, kv_head});
    NonFinite& found = entry->second;
    found.in_columns_of_v.resize(p_.value_dim);
    for (Place key{batch, kv_head, 0}; is_new && key.position < p_.keys; ++key.position) {
      found.in_k = found.in_k || has_non_finite(k_rows(p_).read(inputs_.at("k"), key));
      const std::vector<float> values = v_rows(p_).read(inputs_.at("v"), key);
      for (std::size_t column = 0; column < values.size(); ++column) {
        if (!std::isfinite(values[column])) found.in_columns_of_v[column] = true;
      }
    }
    return found;
  }

  Formula formula_;
  const AttentionProblem& p_;
  const Arrays& inputs_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, NonFinite> non_finite_;
};

}  // namespace

Extent extent_of(const AttentionProblem& p) {
  if (p.layout == AttentionLayout::bshd) return {p.batch, p.queries, p.heads * p.value_dim};
  return {p.batch * p.kv_heads, p.heads / p.kv_heads * p.queries, p.value_dim};
}

std::unique_ptr<Reference> make_reference(const AttentionProblem& p, const Arrays& inputs) {
  return std::make_unique<AttentionReference>(p, inputs);
}

}  // namespace onegpu::app::attention
