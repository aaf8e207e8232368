// What an operation says of its tensors: their shapes, and where they lie in device memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arrays/array.hpp"

namespace onegpu::app {

/// A rectangle of one plane.
struct Block {
  std::uint64_t plane = 0, row = 0, column = 0;
  std::uint64_t rows = 0, columns = 0;

  [[nodiscard]] std::uint64_t size() const { return rows * columns; }
  auto operator<=>(const Block&) const = default;
};

/// A dense tensor seen as planes of matrices.
struct Extent {
  std::uint64_t planes = 1, rows = 1, columns = 1;
  /// With 0, each plane is stored row by row. Otherwise so many planes are stored together, column
  /// by column, as the groups of an image are whose channels come last.
  std::uint64_t stacked = 0;

  [[nodiscard]] std::uint64_t size() const { return planes * rows * columns; }
  [[nodiscard]] std::uint64_t column_step() const { return stacked == 0 ? 1 : stacked * rows; }
  /// Where element (i, j) of the block is stored.
  [[nodiscard]] std::uint64_t index(const Block& block, std::uint64_t i = 0,
                                    std::uint64_t j = 0) const {
    if (stacked == 0) return (block.plane * rows + block.row + i) * columns + block.column + j;
    return (block.plane / stacked * columns + block.column + j) * column_step() +
           block.plane % stacked * rows + block.row + i;
  }
  /// The block of the one element that is stored there.
  [[nodiscard]] Block element_at(std::uint64_t index) const {
    if (stacked == 0)
      return {index / columns / rows, index / columns % rows, index % columns, 1, 1};
    const std::uint64_t column = index / column_step();
    return {column / columns * stacked + index / rows % stacked, index % rows, column % columns, 1,
            1};
  }
};

/// Where the rows of a tensor lie in its buffer, in elements. The rest is padding.
struct Layout : Extent {
  std::uint64_t offset = 0, row_stride = 0, plane_stride = 0;

  static Layout dense(std::uint64_t count, std::uint64_t offset) {
    return {{1, 1, count}, offset, count, count};
  }
  [[nodiscard]] std::uint64_t row_start(std::uint64_t plane, std::uint64_t row) const {
    return offset + plane * plane_stride + row * row_stride;
  }
  /// One past the last element.
  [[nodiscard]] std::uint64_t end() const { return row_start(planes - 1, rows - 1) + columns; }
  /// Whether a plane starts before the one before it has ended. Inputs may then share elements.
  [[nodiscard]] bool planes_interleave() const {
    return planes > 1 && plane_stride < (rows - 1) * row_stride + columns;
  }
};

struct Tensor {
  std::string name;  ///< As in the plan's operands and in --input.
  DType element = DType::f32;
  Shape shape;  ///< Dense, as files hold it.
  Layout layout;
  bool read = true;            ///< False for an input that the problem must ignore: it is poisoned.
  bool saved = true;           ///< False for one that --save-inputs leaves out.
  std::uint64_t channels = 1;  ///< If more, its last axis is that of one pixel.
  /// The block type that its bytes hold, if any. Then `element` is u8, and sizes count bytes.
  std::optional<DType> blocks;
  float fill_scale = 1;  ///< Its generated values are so many times the fill's.
  /// Its last axis is the second one of the same tensor in NCHW, whose generated values it has.
  bool channels_last = false;
  /// What messages call each axis, unless the last two are rows and columns and the rest batches.
  std::vector<std::string> axes;
  /// False if its elements mean something only where they are, so that no timed call rotates them.
  bool movable = true;

  /// Without padding.
  [[nodiscard]] double bytes() const {
    return static_cast<double>(layout.size()) * static_cast<double>(size_of(element));
  }
};

}  // namespace onegpu::app
