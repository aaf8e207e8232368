// The work of attention's families.
#pragma once

#include <algorithm>
#include <cstdint>

#include "onegpu/attention.hpp"
#include "planning/input_types.hpp"

namespace onegpu::planning {

/// The places in Plan::operands.
enum AttentionOperand : std::uint32_t {
  q_index,
  k_index,
  v_index,
  o_index,
  mask_index,
  sinks_index
};

/// A resolved problem. A row is one query of one head.
struct Attention : AttentionProblem {
  [[nodiscard]] InputTypes types() const { return {type_q(), type_k(), narrow_to}; }
  [[nodiscard]] std::uint64_t group() const { return heads / kv_heads; }
  [[nodiscard]] std::uint64_t rows_of_a_kv_head() const { return queries * group(); }
  [[nodiscard]] std::uint64_t all_kv_heads() const { return batch * kv_heads; }
  [[nodiscard]] std::uint64_t all_rows() const { return batch * heads * queries; }
  /// The most that one query sees.
  [[nodiscard]] std::uint64_t seen_keys() const {
    return window == 0 ? keys : std::min(window, keys);
  }
};

}  // namespace onegpu::planning
