// Where attention's tensors keep each query and each key, and which keys a query's place lets it
// see.
#pragma once

#include <cstdint>
#include <vector>

#include "arrays/tensor.hpp"
#include "onegpu/attention.hpp"

namespace onegpu::app::attention {

/// A row of Q or O, or with a KV head and a key, of K or V.
struct Place {
  std::uint64_t batch = 0, head = 0, position = 0;
};

/// The keys from `begin` up to `end`.
struct KeyRange {
  std::uint64_t begin = 0, end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - begin; }
  [[nodiscard]] bool contains(std::uint64_t key) const { return begin <= key && key < end; }
};

/// One of Q, K, V and O, as rows of a head's elements.
struct Rows {
  const char* name;
  DType type;
  AttentionLayout layout;
  std::uint64_t batch, heads, positions, width;

  [[nodiscard]] std::uint64_t count() const { return batch * heads * positions; }
  /// Rows are numbered in the order in which they are stored.
  [[nodiscard]] std::uint64_t number_of(const Place& place) const;
  [[nodiscard]] Place place_of(std::uint64_t number) const;
  [[nodiscard]] Tensor tensor() const;
  /// Decodes the rows of `length` consecutive positions, densely.
  void read(const Array& array, Place first, std::uint64_t length, float* out) const;
  [[nodiscard]] std::vector<float> read(const Array& array, const Place& place) const;
};

// All of these take a resolved problem.

Rows q_rows(const AttentionProblem& p);
Rows k_rows(const AttentionProblem& p);
Rows v_rows(const AttentionProblem& p);
Rows o_rows(const AttentionProblem& p);

/// What the causal rule and the window leave to the query at a position. A kernel that is off may
/// have either end shifted.
KeyRange keys_in_reach(const AttentionProblem& p, std::uint64_t position,
                       std::int64_t first_shift = 0, std::int64_t last_shift = 0);

/// Fills the positions of K or V from `keys` on with poison.
void poison_beyond(std::uint64_t keys, const Rows& rows, Array& array);

}  // namespace onegpu::app::attention
