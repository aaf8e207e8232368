// What an operation says of its tensors: their shapes, and where they lie in device memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ops/array.hpp"

namespace onegpu::app {

/// A dense tensor seen as planes of matrices.
struct Extent {
  std::uint64_t planes = 1, rows = 1, columns = 1;

  [[nodiscard]] std::uint64_t size() const { return planes * rows * columns; }
};

/// A rectangle of one plane.
struct Block {
  std::uint64_t plane = 0, row = 0, column = 0;
  std::uint64_t rows = 0, columns = 0;

  [[nodiscard]] std::uint64_t size() const { return rows * columns; }
  /// The dense index of the first element of the block's row `i`.
  [[nodiscard]] std::uint64_t row_start(const Extent& whole, std::uint64_t i) const {
    return (plane * whole.rows + row + i) * whole.columns + column;
  }
  auto operator<=>(const Block&) const = default;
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

  /// Without padding.
  [[nodiscard]] double bytes() const {
    return static_cast<double>(layout.size()) * static_cast<double>(size_of(element));
  }
};

}  // namespace onegpu::app
