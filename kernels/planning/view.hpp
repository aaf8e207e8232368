// An operand of a product, wherever it lies: a batch of matrices whose rows have k terms.
#pragma once

#include <cstdint>

#include "onegpu/plan.hpp"
#include "onegpu/types.hpp"
#include "planning/interfaces.hpp"

namespace onegpu::planning {

inline constexpr std::uint64_t chunk_bytes = 16;

/// The elements that one thread loads at once.
constexpr std::uint32_t chunk_of(DType type) { return chunk_bytes / size_of(type); }

struct View {
  Address address;
  DType type = DType::f32;
  std::uint32_t layout = ALONG_K;  ///< One of those in shaders/common/values.inc.
  std::uint64_t rows = 1, k = 0;
  std::uint64_t matrices = 1;  ///< With 1, the whole batch shares it, and the stride is 0.
  /// From one line, and from one matrix, to the next. In elements; for a block type, in bytes.
  std::uint64_t ld = 0, stride = 0;
  std::uint32_t planes = 1;   ///< 2 if each value is split into a high and a low f16.
  bool aligned = false;       ///< Every chunk is one aligned load.
  bool constant = false;      ///< The passes over it can be run ahead, once.
  std::uint64_t repeats = 1;  ///< How often a stored value shows in it, since windows overlap.

  /// Of all its stored values.
  [[nodiscard]] double bytes() const;
};

/// The view of a stored matrix, with `aligned` worked out.
View stored(View view);

/// The same operand, with its chunks gathered along k where its rows are contiguous.
View along_k(View view);

/// The constants of a view of block-quantised weights.
Blocks blocks_of(const View& view);

}  // namespace onegpu::planning
