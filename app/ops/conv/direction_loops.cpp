// The sums of a convolution, for each of the three tensors that it can write. None is derived from
// another, and the order of each one's terms is that of deterministic mode.
#include <algorithm>
#include <cstdint>
#include <numeric>

#include "ops/conv/convolution.hpp"

namespace onegpu::app {
namespace {

/// One channel of one image, as one tap sees it.
struct Window {
  std::uint64_t image, channel, tap;
};

/// For `count` small pixels from `first` on, writes what the tap meets of the large tensor to
/// out[0], out[step], ... Where it meets padding, nothing is written.
void read_large(const Geometry& g, const Array& array, const Window& window, std::uint64_t first,
                std::uint64_t count, float* out, std::uint64_t step) {
  const auto& [deep, down, across] = g.axes;
  const Images& large = g.large();
  const Triple tap = g.w.position(window.tap);
  const std::uint64_t inside_from = across.first_reaching(0, tap[2]);
  const std::uint64_t inside_to = across.first_reaching(across.large, tap[2]);
  for (std::uint64_t row = first / across.small; row * across.small < first + count; ++row) {
    const std::uint64_t z = deep.to_large(row / down.small, tap[0]);
    const std::uint64_t y = down.to_large(row % down.small, tap[1]);
    const std::uint64_t start = row * across.small;
    const std::uint64_t begin = std::max(start + inside_from, first);
    const std::uint64_t end = std::min(start + inside_to, first + count);
    if (z >= deep.large || y >= down.large || begin >= end) continue;
    const std::uint64_t pixel = large.pixel({z, y, across.to_large(begin - start, tap[2])});
    array.read(large.index(window.image, window.channel, pixel), across.stride * large.pixel_step(),
               end - begin, out + (begin - first) * step, step);
  }
}

/// For `count` large pixels from `first` on, writes the element of the small tensor whose tap meets
/// each. Where there is none, nothing is written.
void read_small(const Geometry& g, const Array& array, const Window& window, std::uint64_t first,
                std::uint64_t count, float* out) {
  const Axis& deep = g.axes[0];
  const Axis& down = g.axes[1];
  const Axis& across = g.axes[2];
  const Images& small = g.small();
  const Triple tap = g.w.position(window.tap);
  const auto read_row = [&](std::uint64_t row, std::uint64_t column, std::uint64_t run,
                            std::uint64_t done) {
    const std::uint64_t z = deep.first_reaching(row / down.large, tap[0]);
    const std::uint64_t y = down.first_reaching(row % down.large, tap[1]);
    if (z == deep.small || deep.to_large(z, tap[0]) != row / down.large) return;
    if (y == down.small || down.to_large(y, tap[1]) != row % down.large) return;
    const std::uint64_t begin = across.first_reaching(column, tap[2]);
    const std::uint64_t end = across.first_reaching(column + run, tap[2]);
    if (begin == end) return;
    array.read(small.index(window.image, window.channel, small.pixel({z, y, begin})),
               small.pixel_step(), end - begin,
               out + done + (across.to_large(begin, tap[2]) - column), across.stride);
  };
  cut_into_runs(first, count, across.large, read_row);
}

/// Writes the small tensor: forward, and the backward-data of a transposed convolution. A plane is
/// one group of one image. Its rows are channels, its columns are pixels, and its terms run over
/// (channel of the large tensor, tap).
class Gathering final : public Convolution {
 public:
  Gathering(const ConvProblem& problem, const Geometry& g)
      : Convolution(problem, g,
                    {.extent = g.small().planes(g.groups),
                     .depth = g.large_group() * g.taps(),
                     .left = g.w.factor({{.size = g.w.count, .lines = 1},
                                         {.size = g.w.channels, .terms = g.taps()},
                                         {.size = g.taps(), .terms = 1}}),
                     .right = {g.large().name, g.large().type},
                     .output = g.small().type}) {}

  void read_left(const Arrays& inputs, const Block& block, float* out) const override {
    const Geometry& g = geometry();
    const Array& weights = inputs.at(g.w.name);
    const bool in_order = !g.w.channels_last || g.taps() == 1;
    for (std::uint64_t i = 0; i < block.rows; ++i, out += block.columns) {
      const std::uint64_t filter = block.plane % g.groups * g.small_group() + block.row + i;
      if (in_order) {
        weights.read(filter * formula().depth + block.column, 1, block.columns, out);
        continue;
      }
      cut_into_runs(
          block.column, block.columns, g.taps(), [&](auto channel, auto tap, auto run, auto done) {
            weights.read(g.w.index(filter, channel, tap), g.w.pixel_step(), run, out + done);
          });
    }
  }

  void read_right(const Arrays& inputs, const Block& block, float* out) const override {
    const Geometry& g = geometry();
    const Array& large = inputs.at(g.large().name);
    std::fill_n(out, block.size(), 0.0F);
    for (std::uint64_t k = block.row; k < block.row + block.rows; ++k, out += block.columns) {
      const std::uint64_t channel = block.plane % g.groups * g.large_group() + k / g.taps();
      read_large(g, large, {block.plane / g.groups, channel, k % g.taps()}, block.column,
                 block.columns, out, 1);
    }
  }

 private:
  [[nodiscard]] SummedAxis summed_axis() const override {
    const Geometry& g = geometry();
    return {g.large_group(), g.w.channel_step(), g.large().channel_step()};
  }
};

/// Writes the large tensor: backward-data, and the forward of a transposed convolution. As
/// Gathering, but the terms run over (channel of the small tensor, tap from last to
/// first), and a pixel has only the taps that the stride lets reach it.
class Scattering final : public Convolution {
 public:
  Scattering(const ConvProblem& problem, const Geometry& g)
      : Convolution(problem, g,
                    {.extent = g.large().planes(g.groups),
                     .depth = g.small_group() * g.taps(),
                     .phases = phases_with_terms(g),
                     .left = g.w.factor({{.size = g.groups, .lines = g.large_group()},
                                         {.size = g.small_group(), .terms = g.taps()},
                                         {.size = g.large_group(), .lines = 1},
                                         {.size = g.taps(), .terms = 1, .falling = true}}),
                     .right = {g.small().name, g.small().type},
                     .output = g.large().type}) {}

  void read_left(const Arrays& inputs, const Block& block, float* out) const override {
    const Geometry& g = geometry();
    const Array& weights = inputs.at(g.w.name);
    const std::uint64_t first_filter = block.plane % g.groups * g.small_group();
    for (std::uint64_t i = 0; i < block.rows; ++i, out += block.columns) {
      cut_into_runs(block.column, block.columns, g.taps(),
                    [&](auto filter, auto k, auto run, auto done) {
                      const std::uint64_t lowest_tap = tap_of(k + run - 1);
                      weights.read(g.w.index(first_filter + filter, block.row + i, lowest_tap),
                                   g.w.pixel_step(), run, out + done);
                      std::reverse(out + done, out + done + run);
                    });
    }
  }

  void read_right(const Arrays& inputs, const Block& block, float* out) const override {
    const Geometry& g = geometry();
    const Array& small = inputs.at(g.small().name);
    std::fill_n(out, block.size(), 0.0F);
    for (std::uint64_t k = block.row; k < block.row + block.rows; ++k, out += block.columns) {
      const std::uint64_t channel = block.plane % g.groups * g.small_group() + k / g.taps();
      read_small(g, small, {block.plane / g.groups, channel, tap_of(k)}, block.column,
                 block.columns, out);
    }
  }

  [[nodiscard]] Phase phase_of_term(std::uint64_t k) const override {
    const Geometry& g = geometry();
    Phase phase = g.w.position(tap_of(k));
    for (std::size_t i = 0; i < phase.size(); ++i) {
      phase.at(i) = phase.at(i) * g.axes.at(i).dilation % g.axes.at(i).stride;
    }
    return phase;
  }

  [[nodiscard]] Phase phase_of_column(std::uint64_t pixel) const override {
    const Geometry& g = geometry();
    Phase phase = g.large().position(pixel);
    for (std::size_t i = 0; i < phase.size(); ++i) {
      phase.at(i) = (phase.at(i) + g.axes.at(i).pad) % g.axes.at(i).stride;
    }
    return phase;
  }

 private:
  [[nodiscard]] std::uint64_t tap_of(std::uint64_t k) const {
    return geometry().taps() - 1 - k % geometry().taps();
  }

  static std::uint64_t phases_with_terms(const Geometry& g) {
    std::uint64_t phases = 1;
    for (const Axis& axis : g.axes) {
      phases *= std::min(axis.kernel, axis.stride / std::gcd(axis.stride, axis.dilation));
    }
    return phases;
  }

  [[nodiscard]] SummedAxis summed_axis() const override {
    const Geometry& g = geometry();
    return {g.small_group(), g.large_group() * g.taps(), g.small().channel_step()};
  }
};

/// Writes the weights' gradient. A plane is one group. Its rows are filters, its columns are the
/// weights of one as they are stored, and its terms run over (image, pixel of the small tensor).
class Correlating final : public Convolution {
 public:
  Correlating(const ConvProblem& problem, const Geometry& g)
      : Convolution(
            problem, g,
            {.extent = {g.groups, g.small_group(), g.large_group() * g.taps()},
             .depth = g.small().count * g.small().pixels(),
             .left = g.small().factor({{.size = g.small().count, .terms = g.small().pixels()},
                                       {.size = g.small().channels, .lines = 1},
                                       {.size = g.small().pixels(), .terms = 1}}),
             .right = {g.large().name, g.large().type},
             .output = g.w.type}) {}

  void read_left(const Arrays& inputs, const Block& block, float* out) const override {
    const Images& small = geometry().small();
    const Array& array = inputs.at(small.name);
    for (std::uint64_t i = 0; i < block.rows; ++i, out += block.columns) {
      const std::uint64_t channel = block.plane * geometry().small_group() + block.row + i;
      cut_into_runs(block.column, block.columns, small.pixels(),
                    [&](auto image, auto pixel, auto run, auto done) {
                      array.read(small.index(image, channel, pixel), small.pixel_step(), run,
                                 out + done);
                    });
    }
  }

  void read_right(const Arrays& inputs, const Block& block, float* out) const override {
    const Geometry& g = geometry();
    const Array& large = inputs.at(g.large().name);
    std::fill_n(out, block.size(), 0.0F);
    for (std::uint64_t j = 0; j < block.columns; ++j) {
      const std::uint64_t weight = block.column + j;
      const std::uint64_t channel =
          block.plane * g.large_group() + weight / g.w.channel_step() % g.w.channels;
      const std::uint64_t tap = weight / g.w.pixel_step() % g.taps();
      cut_into_runs(block.row, block.rows, g.small().pixels(),
                    [&](auto image, auto pixel, auto run, auto done) {
                      read_large(g, large, {image, channel, tap}, pixel, run,
                                 out + done * block.columns + j, block.columns);
                    });
    }
  }

 private:
  [[nodiscard]] SummedAxis summed_axis() const override {
    const Geometry& g = geometry();
    return {g.small().count, g.small().index(1, 0, 0), g.large().index(1, 0, 0)};
  }
};

}  // namespace

std::unique_ptr<Operation> make_operation(const ConvProblem& problem) {
  return make_convolution(problem, Geometry(resolve(problem)));
}

std::unique_ptr<Operation> make_convolution(const ConvProblem& problem, const Geometry& geometry) {
  if (problem.direction == ConvDirection::backward_weights) {
    return std::make_unique<Correlating>(problem, geometry);
  }
  if ((problem.direction == ConvDirection::forward) == problem.transposed) {
    return std::make_unique<Scattering>(problem, geometry);
  }
  return std::make_unique<Gathering>(problem, geometry);
}

}  // namespace onegpu::app
