// Rows whose elements differ only in sign. Every type of Q, K and V can hold those.
#pragma once

#include <array>
#include <cstdint>

#include "ops/attention/tensors.hpp"

namespace onegpu::app::attention {

struct SignedRow {
  /// A bit for each element.
  using Signs = std::array<std::uint64_t, max_head_dim / 64>;

  float value = 0;
  Signs negated{};

  [[nodiscard]] bool is_negated(std::uint64_t element) const {
    return (negated.at(element / 64) >> element % 64 & 1) != 0;
  }
};

SignedRow::Signs random_signs(std::uint64_t key);

/// In mxfp4 the value becomes a power of two. iq4_nl has no two levels of one size, and gets 13/8
/// and -10/8 of it. In every type, the opposite value gives the opposite row.
void write_row(const Rows& rows, std::uint64_t number, const SignedRow& row, Array& array);

}  // namespace onegpu::app::attention
