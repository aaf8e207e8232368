// What the check knows of ggml's block types: how to read their weights, and how to shape them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "arrays/array.hpp"

namespace onegpu::app {

/// Every block is a whole number of runs of so many consecutive weights.
inline constexpr std::uint64_t run_weights = 32;

/// The block types are the last of DType.
constexpr std::size_t block_type_number(DType type) {
  return static_cast<std::size_t>(type) - static_cast<std::size_t>(DType::q4_0);
}
inline constexpr std::size_t block_type_count =
    type_table.size() - static_cast<std::size_t>(DType::q4_0);

using BlockBytes = std::span<std::uint8_t>;

struct ByteRange {
  std::size_t start = 0, size = 0;
};

/// A block's scale: the unit of which its weights are whole multiples, before their minimum.
struct ScaleField {
  float (*get)(BlockBytes block);
  void (*set)(BlockBytes block, float value);
};

/// The factor of a block's minimum, or of the minima of its parts.
struct MinimumField {
  std::size_t at = 0;
  float largest_multiple = 1;
};

/// Gives some bytes a value, in all bits but those that are kept.
struct BytePattern {
  ByteRange bytes;
  std::uint8_t value = 0, kept = 0;
  std::size_t step = 1;  ///< From one of those bytes to the next.
};

/// What turns a random block into small whole weights, none of them zero, if its scale and the
/// factor of its minimum are `scale`.
struct SmallWeights {
  std::array<BytePattern, 5> patterns;
  std::uint32_t largest = 2;
  float scale = 1;
};

struct BlockFormat {
  DType type;
  ScaleField scale_field;
  float largest_multiple;  ///< No weight is more times the scale, before its minimum.
  std::optional<MinimumField> minimum;
  ByteRange nibbles;  ///< The bytes that hold two codes each; none if the size is 0.
  SmallWeights small_weights;
  /// Where the parts of a block have scales of their own: cuts those down so that a weight is at
  /// most 256 times the block's scale, and so is exact in bf16.
  void (*limit_part_scales)(BlockBytes block) = nullptr;

  [[nodiscard]] float scale(BlockBytes block) const { return scale_field.get(block); }
  /// In mxfp4 and nvfp4, it loses its sign and becomes a power of two.
  void set_scale(BlockBytes block, float value) const { scale_field.set(block, value); }
  /// These two need a format that has a minimum.
  [[nodiscard]] float minimum_factor(BlockBytes block) const;
  void set_minimum_factor(BlockBytes block, float value) const;
  /// See SmallWeights. The block keeps the sign of its scale.
  void make_small(BlockBytes block) const;
};

const BlockFormat& block_format(DType type);

/// The bytes of a block of an array that holds blocks of the type, one after another.
BlockBytes block_at(Array& bytes, DType type, std::uint64_t index);

/// Decodes `count` weights from number `start`, to out[0], out[out_step], ... Both are whole runs.
void read_weights(const Array& bytes, DType type, std::uint64_t start, std::uint64_t count,
                  float* out, std::uint64_t out_step = 1);

}  // namespace onegpu::app
