// Any convolution as plain loops in the documented order, and the same on a device.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "onegpu/device.hpp"

namespace onegpu::test {

enum class Values {
  whole,      ///< Small whole numbers, whose sums are the same in any order.
  with_inf,   ///< The same, with one Inf in each input.
  fractions,  ///< Only the documented order gives the same bits.
};

/// A problem with seeded inputs. Its activation is none or relu.
class PlainConv {
 public:
  PlainConv(const ConvProblem& problem, Values values, std::uint64_t seed);

  [[nodiscard]] std::uint64_t outputs() const { return tensors_.at(written_).values.size(); }
  /// The output that is stored at that index, rounded to its type.
  [[nodiscard]] float expected(std::uint64_t index) const;

  /// In the order of a plan's operands, without `prepared`. The output is filled with a marker.
  [[nodiscard]] std::vector<BufferSlice> upload(const Device& device) const;
  /// Describes the first of every so many outputs that is wrong, or a write beside them; else
  /// empty.
  [[nodiscard]] std::string fault_in(const std::vector<BufferSlice>& operands,
                                     std::uint64_t every = 1) const;

 private:
  using Place = std::array<std::int64_t, 3>;  ///< Depth, row and column.

  struct Tensor {
    DType type;
    std::uint64_t offset, items, channels;
    Place size;
    std::vector<float> values;
  };

  struct Position {
    std::uint64_t item, channel;
    Place place;
  };

  [[nodiscard]] const Tensor& large() const;
  [[nodiscard]] const Tensor& small() const;
  /// 0 beside the image.
  [[nodiscard]] float at(const Tensor& tensor, const Position& position) const;
  [[nodiscard]] Position position_of(const Tensor& tensor, std::uint64_t index) const;
  [[nodiscard]] Place under(const Place& window, const Place& tap) const;
  [[nodiscard]] float small_sum(const Position& output) const;
  [[nodiscard]] float large_sum(const Position& output) const;
  [[nodiscard]] float weight_sum(const Position& output) const;

  ConvProblem p_;
  std::vector<Tensor> tensors_;  ///< x, w, y, bias and residual.
  std::size_t written_;
};

/// A small valid problem with any layout, direction, number of axes and types.
ConvProblem random_problem(std::mt19937_64& random);

}  // namespace onegpu::test
