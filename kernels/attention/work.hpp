// The work of attention's families.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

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
  /// Whether Q, K, V and the weights may all be of this 16-bit type.
  [[nodiscard]] bool permits(DType type) const {
    const bool is_f16 = type == DType::f16;
    if (is_f16 ? permits_f16(narrow_to) : narrow_to == Narrowing::bf16) return true;
    return type_q() == type && (type_k() == type || is_block(type_k())) &&
           (type_v() == type || (is_f16 && is_block(type_v())));
  }
  /// The type that matrix units take them in, if there is one. V's own comes first.
  [[nodiscard]] std::optional<DType> matrix_type() const {
    for (const DType type : {type_v(), DType::f16, DType::bf16}) {
      if ((type == DType::f16 || type == DType::bf16) && permits(type)) return type;
    }
    return std::nullopt;
  }
  [[nodiscard]] InputTypes types() const {
    return {matrix_type().value_or(type_q()), matrix_type().value_or(type_k())};
  }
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
