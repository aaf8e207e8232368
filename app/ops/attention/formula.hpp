// What a reference of attention computes, and the part of the output that it is asked for.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ops/attention/tensors.hpp"
#include "ops/oracle.hpp"

namespace onegpu::app::attention {

/// A resolved problem. The other members make it what a mistaken kernel takes it for.
struct Formula {
  AttentionProblem problem;
  std::int64_t first_key_shift = 0, last_key_shift = 0;
  std::function<std::uint64_t(std::uint64_t head)> other_kv_head;
  bool caps_sinks = false;
  /// The score of q . k and of the mask times the slope, if it is not the problem's.
  std::function<double(double product, double bias)> score;

  [[nodiscard]] std::uint64_t kv_head(std::uint64_t head) const {
    return other_kv_head ? other_kv_head(head) : head / (problem.heads / problem.kv_heads);
  }
  [[nodiscard]] KeyRange reach(const Place& query) const {
    return keys_in_reach(problem, query.position, first_key_shift, last_key_shift);
  }
};

/// Queries that share their K and V, and the columns of their output that are wanted.
struct QueryGroup {
  std::uint64_t batch = 0, kv_head = 0;
  std::vector<Place> queries;
  std::uint64_t column = 0, columns = 0;
  KeyRange keys;  ///< All that any of them reaches.
};

/// The keys of K or V that a reference decodes at a time. They stay in the cache.
inline constexpr std::uint64_t slice_keys = 128;

/// The group's output by the steps of deterministic mode, row by row.
std::vector<double> deterministic_output(const AttentionProblem& p, const Arrays& inputs,
                                         const QueryGroup& group);

/// The same in double precision, with the bounds of fast mode.
Expected bounded_output(const Formula& formula, const Arrays& inputs, const QueryGroup& group,
                        Tolerance tolerance);

/// The group's Q with a query in each column.
std::vector<float> transposed_queries(const AttentionProblem& p, const Arrays& inputs,
                                      const QueryGroup& group);

}  // namespace onegpu::app::attention
