// An operand of a product, wherever it lies: a batch of matrices whose rows have k terms.
#pragma once

#include <algorithm>
#include <cstdint>

#include "onegpu/plan.hpp"
#include "onegpu/types.hpp"
#include "planning/interfaces.hpp"

namespace onegpu::planning {

inline constexpr std::uint64_t chunk_bytes = 16;

/// The elements that one thread loads at once.
constexpr std::uint32_t chunk_of(DType type) { return chunk_bytes / size_of(type); }

// shaders/common/values.inc explains the values of these two.

enum class ViewKind : std::uint32_t {
  matrix = MATRIX,
  windows = WINDOWS,
  packed_windows = PACKED_WINDOWS,
  window_terms = WINDOW_TERMS,
  filters = FILTERS,
  channel_pixels = CHANNEL_PIXELS,
};

enum class Order : std::uint32_t {
  along_k = ALONG_K,
  along_rows = ALONG_ROWS,
  across_rows = ACROSS_ROWS,
  chunk_planes = CHUNK_PLANES,
  fragments = FRAGMENTS,
  run_quads = RUN_QUADS,
};

/// What a view's rows are, and how its chunks lie.
struct Layout {
  ViewKind kind = ViewKind::matrix;
  Order order = Order::along_k;

  bool operator==(const Layout&) const = default;
  /// As shaders take it.
  [[nodiscard]] constexpr std::uint32_t bits() const {
    return static_cast<std::uint32_t>(kind) | static_cast<std::uint32_t>(order);
  }
};

constexpr Layout matrix_in(Order order) { return {ViewKind::matrix, order}; }
/// The two ways in which callers store a matrix.
inline constexpr Layout k_contiguous = matrix_in(Order::along_k);
inline constexpr Layout rows_contiguous = matrix_in(Order::along_rows);

struct View {
  Address address;
  DType type = DType::f32;
  Layout layout = k_contiguous;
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

inline bool is_matrix(const View& view) { return view.layout.kind == ViewKind::matrix; }

/// The view of a stored matrix, with `aligned` worked out.
View stored(View view);

/// The same operand, with its chunks gathered along k where its rows are contiguous.
View along_k(View view);

/// The constants of a view of block-quantised weights.
Blocks blocks_of(const View& view);

/// The shared memory for the type's code book. Of its two arrays, the unused one cannot be empty.
constexpr std::uint32_t code_book_bytes(DType type) {
  return (traits(type).coding.code_book_words + 4) * sizeof(float);
}

}  // namespace onegpu::planning
