#include "ops/attention/tensors.hpp"

#include <algorithm>
#include <utility>

#include "onegpu/detail/parallel.hpp"
#include "ops/quantised/block_format.hpp"

namespace onegpu::app::attention {

std::uint64_t Rows::number_of(const Place& place) const {
  if (layout == AttentionLayout::bhsd)
    return (place.batch * heads + place.head) * positions + place.position;
  return (place.batch * positions + place.position) * heads + place.head;
}

Place Rows::place_of(std::uint64_t number) const {
  const std::uint64_t sequence = number / (heads * positions);
  if (layout == AttentionLayout::bhsd)
    return {sequence, number / positions % heads, number % positions};
  return {sequence, number % heads, number / heads % positions};
}

Tensor Rows::tensor() const {
  Tensor tensor{.name = name,
                .element = type,
                .shape = {batch, heads, positions, width},
                .axes = {"batches", "heads", "queries", "elements"}};
  if (layout == AttentionLayout::bshd) {
    std::swap(tensor.shape[1], tensor.shape[2]);
    std::swap(tensor.axes[1], tensor.axes[2]);
  }
  if (is_block(type)) {
    tensor.element = DType::u8;
    tensor.blocks = type;
    tensor.shape.back() = bytes_of(type, width);
  }
  tensor.layout = Layout::dense(element_count(tensor.shape), 0);
  return tensor;
}

void Rows::read(const Array& array, Place first, std::uint64_t length, float* out) const {
  for (std::uint64_t i = 0; i < length; ++i, ++first.position, out += width) {
    if (is_block(type)) {
      read_weights(array, type, number_of(first) * width, width, out);
    } else {
      array.read(number_of(first) * width, 1, width, out);
    }
  }
}

std::vector<float> Rows::read(const Array& array, const Place& place) const {
  std::vector<float> row(width);
  read(array, place, 1, row.data());
  return row;
}

Rows q_rows(const AttentionProblem& p) {
  return {"q", p.type_q(), p.layout, p.batch, p.heads, p.queries, p.head_dim};
}

Rows k_rows(const AttentionProblem& p) {
  return {"k", p.type_k(), p.layout, p.batch, p.kv_heads, p.capacity, p.head_dim};
}

Rows v_rows(const AttentionProblem& p) {
  return {"v", p.type_v(), p.layout, p.batch, p.kv_heads, p.capacity, p.value_dim};
}

Rows o_rows(const AttentionProblem& p) {
  return {"o", p.dtype_o, p.layout, p.batch, p.heads, p.queries, p.value_dim};
}

KeyRange keys_in_reach(const AttentionProblem& p, std::uint64_t position, std::int64_t first_shift,
                       std::int64_t last_shift) {
  if (!p.causal) return {0, p.keys};
  const auto among_keys = [&](std::int64_t key) {
    return static_cast<std::uint64_t>(
        std::clamp<std::int64_t>(key, 0, static_cast<std::int64_t>(p.keys)));
  };
  const auto after_own =
      static_cast<std::int64_t>(position + 1 + p.keys) - static_cast<std::int64_t>(p.queries);
  const std::uint64_t end = among_keys(after_own + last_shift);
  if (p.window == 0 || p.window > p.keys) return {0, end};
  const std::int64_t first = after_own - static_cast<std::int64_t>(p.window);
  return {std::min(among_keys(first + first_shift), end), end};
}

void poison_beyond(std::uint64_t keys, const Rows& rows, Array& array) {
  if (keys == rows.positions) return;
  // The scale of a block of such bytes is NaN, or in mxfp4 overflows.
  const std::uint32_t bits = is_block(rows.type) ? 0xff : poison(rows.type);
  const std::uint64_t stored = array.shape().back();
  parallel_ranges(rows.count(), 4096, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t row = begin; row < end; ++row) {
      if (rows.place_of(row).position < keys) continue;
      for (std::uint64_t i = 0; i < stored; ++i) array.set_bits(row * stored + i, bits);
    }
  });
}

}  // namespace onegpu::app::attention
