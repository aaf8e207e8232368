// One of the three matrix tensors of a GEMM.
#pragma once

#include <cstdint>
#include <string>

#include "arrays/tensor.hpp"
#include "ops/fault_catalogue.hpp"
#include "ops/quantised/block_format.hpp"

namespace onegpu::app {

/// A batch of matrices that are `rows` x `columns` once their transposition is undone.
struct Matrices {
  std::string name;
  DType type;
  std::uint64_t rows, columns;
  bool transposed;
  std::uint64_t batch, offset, ld, stride;

  [[nodiscard]] Tensor tensor(bool read) const {
    const auto stored = [this](std::uint64_t count) {
      return is_block(type) ? bytes_of(type, count) : count;
    };
    const Extent extent{stride == 0 ? 1 : batch, transposed ? columns : rows,
                        stored(transposed ? rows : columns)};
    Tensor tensor{name,
                  type,
                  {extent.rows, extent.columns},
                  {extent, stored(offset), stored(ld), stored(stride)},
                  read};
    if (extent.planes > 1) tensor.shape.insert(tensor.shape.begin(), extent.planes);
    if (is_block(type)) {
      tensor.element = DType::u8;
      tensor.blocks = type;
    }
    return tensor;
  }

  void read(const Arrays& inputs, const Block& block, float* out) const {
    const Array& array = inputs.at(name);
    const std::uint64_t start = stride == 0 ? 0 : block.plane * rows * columns;
    for (std::uint64_t j = 0; transposed && j < block.columns; ++j) {
      const std::uint64_t first = start + (block.column + j) * rows + block.row;
      if (is_block(type)) {
        read_weights(array, type, first, block.rows, out + j, block.columns);
      } else {
        array.read(first, 1, block.rows, out + j, block.columns);
      }
    }
    for (std::uint64_t i = 0; !transposed && i < block.rows; ++i) {
      array.read(start + (block.row + i) * columns + block.column, 1, block.columns,
                 out + i * block.columns);
    }
  }

  [[nodiscard]] Mistake read_transposed() const {
    return {name + "-transposed", name + " was read as if it were stored the other way round",
            [*this](Arrays& inputs) {
              Array& array = inputs.at(name);
              array = transposed ? app::transposed(array, rows, columns)
                                 : app::transposed(array, columns, rows);
            }};
  }
};

}  // namespace onegpu::app
