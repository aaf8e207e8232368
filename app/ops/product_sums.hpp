// The sums of one block of a matrix product, to which terms are added slice by slice.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "arrays/tensor.hpp"
#include "onegpu/detail/rounding.hpp"
#include "ops/micro_kernel.hpp"

namespace onegpu::app {

/// Some consecutive terms of a block's sums, as two dense matrices.
template <typename Left>
struct SliceOf {
  const Left* left;    ///< The block's rows x depth.
  const float* right;  ///< depth x the block's columns.
  std::uint64_t depth;
};
using Slice = SliceOf<float>;

template <typename T>
class ProductSums {
 public:
  explicit ProductSums(MicroKernel<T> kernel) : kernel_(kernel) {}

  void reset(const Block& block) {
    block_ = block;
    padded_rows_ = round_up(block.rows, kernel_.rows);
    pitch_ = round_up(block.columns, kernel_.columns);
    sums_.assign(padded_rows_ * pitch_, 0);
  }

  /// Adds the slice's product, after a map of the elements of each of its matrices.
  template <typename Left = float, typename LeftMap, typename RightMap>
  void add(const SliceOf<Left>& slice, LeftMap map_left, RightMap map_right) {
    const std::uint64_t depth = slice.depth;
    left_.resize(padded_rows_ * depth);
    std::fill(std::transform(slice.left, slice.left + block_.rows * depth, left_.begin(), map_left),
              left_.end(), 0);
    panel_.resize(depth * kernel_.columns);
    for (std::uint64_t column = 0; column < block_.columns; column += kernel_.columns) {
      const std::uint64_t width = std::min<std::uint64_t>(kernel_.columns, block_.columns - column);
      if (width < kernel_.columns) std::ranges::fill(panel_, 0);
      for (std::uint64_t k = 0; k < depth; ++k) {
        const float* from = slice.right + k * block_.columns + column;
        std::transform(from, from + width, &panel_[k * kernel_.columns], map_right);
      }
      for (std::uint64_t row = 0; row < block_.rows; row += kernel_.rows) {
        kernel_.run(depth, &left_[row * depth], panel_.data(), &sums_[row * pitch_ + column],
                    pitch_);
      }
    }
  }

  [[nodiscard]] T at(std::uint64_t i, std::uint64_t j) const { return sums_[i * pitch_ + j]; }

 private:
  MicroKernel<T> kernel_;
  Block block_;
  std::uint64_t padded_rows_ = 0, pitch_ = 0;
  std::vector<T> left_, panel_, sums_;
};

}  // namespace onegpu::app
