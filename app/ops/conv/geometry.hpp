// A convolution relates three tensors, whichever of them is written. Pixel p of the small one meets
// pixel p * stride + tap * dilation - pad of the large one, through a weight. The large one is x
// and the small one y, and in a transposed convolution it is the other way round.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "onegpu/conv.hpp"
#include "onegpu/detail/rounding.hpp"
#include "ops/formula.hpp"

namespace onegpu::app {

/// Depth, height and width. A 2-D problem has a depth of 1.
using Triple = std::array<std::uint64_t, 3>;

/// A tensor of images, or of filters, whose pixels are taps.
struct Images {
  std::string name;
  DType type = DType::f32;
  std::uint64_t offset = 0;
  std::uint64_t count = 0, channels = 0;
  Triple sizes{};
  bool has_depth = false;
  bool channels_last = false;

  [[nodiscard]] std::uint64_t pixels() const { return sizes[0] * sizes[1] * sizes[2]; }
  [[nodiscard]] Triple position(std::uint64_t pixel) const {
    return {pixel / sizes[2] / sizes[1], pixel / sizes[2] % sizes[1], pixel % sizes[2]};
  }
  [[nodiscard]] std::uint64_t pixel(const Triple& at) const {
    return (at[0] * sizes[1] + at[1]) * sizes[2] + at[2];
  }

  [[nodiscard]] std::uint64_t pixel_step() const { return channels_last ? channels : 1; }
  [[nodiscard]] std::uint64_t channel_step() const { return channels_last ? 1 : pixels(); }
  [[nodiscard]] std::uint64_t index(std::uint64_t image, std::uint64_t channel,
                                    std::uint64_t pixel) const {
    return image * channels * pixels() + channel * channel_step() + pixel * pixel_step();
  }
  [[nodiscard]] Triple position_of_element(std::uint64_t index) const {
    return position(index / pixel_step() % pixels());
  }

  [[nodiscard]] Tensor tensor() const;
  /// As a factor whose axes, given as for NCHW, end in those of the channel and the pixel.
  [[nodiscard]] Factor factor(std::vector<FactorAxis> axes) const;
  /// As an output that has a plane for each group of each image.
  [[nodiscard]] Extent planes(std::uint64_t groups) const {
    return {count * groups, channels / groups, pixels(), channels_last ? groups : 0};
  }
};

/// One spatial axis.
struct Axis {
  std::uint64_t small, large, kernel, stride, dilation, pad;
  /// The positions at the end of the large tensor that it has beyond its shortest possible size.
  std::uint64_t spare;

  /// In the padding, it is `large` or more.
  [[nodiscard]] std::uint64_t to_large(std::uint64_t position, std::uint64_t tap) const {
    return position * stride + tap * dilation - pad;
  }
  /// The first small position whose tap lies at the large position or beyond; `small` if none does.
  [[nodiscard]] std::uint64_t first_reaching(std::uint64_t position, std::uint64_t tap) const {
    // The pad of a mistaken kernel can be negative.
    const auto start = static_cast<std::int64_t>(position + pad - tap * dilation);
    return std::min(small, divide_up(std::max<std::int64_t>(start, 0), stride));
  }
  [[nodiscard]] bool reaches_padding(std::uint64_t position) const {
    return to_large(position, 0) >= large || to_large(position, kernel - 1) >= large;
  }
  bool operator==(const Axis&) const = default;
};

struct Geometry {
  /// The problem is resolved.
  explicit Geometry(const ConvProblem& p);

  [[nodiscard]] const Images& small() const { return transposed ? x : y; }
  [[nodiscard]] const Images& large() const { return transposed ? y : x; }
  [[nodiscard]] std::uint64_t small_group() const { return small().channels / groups; }
  [[nodiscard]] std::uint64_t large_group() const { return large().channels / groups; }
  [[nodiscard]] std::uint64_t taps() const { return w.pixels(); }

  /// Each has the name of its gradient where the direction works on that. There is a filter for
  /// each channel of the small tensor, and its channels are one group of the large tensor's.
  Images x, w, y;
  std::array<Axis, 3> axes{};
  std::uint64_t groups;
  bool transposed;
};

/// Cuts `count` numbers from `first` on at the multiples of `length`. For each run, it calls
/// `visit(its start / length, its start % length, its length, how many came before it)`.
template <typename Visit>
void cut_into_runs(std::uint64_t first, std::uint64_t count, std::uint64_t length, Visit visit) {
  std::uint64_t outer = first / length;
  std::uint64_t inner = first % length;
  for (std::uint64_t done = 0; done < count; ++outer, inner = 0) {
    const std::uint64_t run = std::min(length - inner, count - done);
    visit(outer, inner, run, done);
    done += run;
  }
}

}  // namespace onegpu::app
