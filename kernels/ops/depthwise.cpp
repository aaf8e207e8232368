#include "ops/depthwise.hpp"

#include <algorithm>
#include <utility>

#include "core/arithmetic.hpp"
#include "ops/cost.hpp"
#include "ops/tiling.hpp"

namespace onegpu::ops {
namespace {

/// From this width on, the extent of a window in memory may not fit in 32 bits.
constexpr std::uint64_t too_wide = std::uint64_t{1} << 24;

/// How one of the two shaders shares a problem out.
struct Work {
  const char* shader;
  std::uint64_t threads_a_channel, outputs_a_thread;
  double rate;
  bool gathers;
};

/// The window must fit in registers.
bool reads_whole_window(const ConvProblem& p, const Tile& tile) {
  constexpr std::uint64_t most_elements = 72;
  const std::uint64_t rows = (tile.m - 1) * p.stride_h + (p.kernel_h - 1) * p.dilation_h + 1;
  const std::uint64_t columns = (tile.n - 1) * p.stride_w + (p.kernel_w - 1) * p.dilation_w + 1;
  return p.width < too_wide && rows * columns <= most_elements;
}

/// Threads may start one output early, for which an odd number of outputs leaves room.
bool reads_odd_rows_in_pairs(const ConvProblem& p, const Constants& c) {
  constexpr std::uint64_t narrowest = 16;
  return c.PART_N == 2 && p.dtype != DType::f32 && p.stride_w == 1 && p.offset_x % 2 == 0 &&
         p.width >= narrowest && (p.width & c.OUT_W) % 2 == 1;
}

Work in_blocks(Product& product, const ConvProblem& p, const Tile& tile, bool deterministic) {
  Constants& c = product.constants;
  c.PART_M = tile.m;
  c.PART_N = tile.n;
  // Where one block spans an axis, the compiler knows which taps are padding.
  c.HIDDEN_ZERO = deterministic || c.OUT_H <= tile.m || c.OUT_W <= tile.n ? 1 : 0;
  product.b.aligned = tile.n > 1 && (p.offset_x | p.width) % tile.n == 0;
  product.out.aligned = tile.n > 1 && (p.offset_y | c.OUT_W) % tile.n == 0;
  if (!product.b.aligned && reads_whole_window(p, tile)) {
    c.WHOLE_WINDOW = reads_odd_rows_in_pairs(p, c) ? 2 : 1;
  }
  const bool gathers = tile.n == 1
                           ? c.WHOLE_WINDOW == 0
                           : !(product.b.aligned && product.out.aligned) && c.WHOLE_WINDOW != 2;
  return {"conv/depthwise", divide_up(c.OUT_H, tile.m) * divide_up(c.OUT_W, tile.n),
          std::uint64_t{tile.m} * tile.n, tile.rate, gathers};
}

Work in_chunks(Product& product, const ConvProblem& p, const Tile& tile) {
  const std::uint64_t chunk = 16 / size_of(p.dtype);
  const std::uint64_t pixels = p.height * p.width;
  const bool whole_chunks = pixels % chunk == 0;
  product.b.aligned = p.offset_x % chunk == 0 && (whole_chunks || p.out_channels == p.groups);
  product.out.aligned = p.offset_y % chunk == 0;
  // Its masks cost instructions, which the longer wait for f32 hides.
  const double rate = p.dtype == DType::f32 ? 1.06 * tile.rate : tile.rate;
  return {"conv/depthwise_flat", divide_up(whole_chunks ? pixels : pixels + chunk - 1, chunk),
          chunk, rate, !(product.b.aligned && product.out.aligned)};
}

}  // namespace

bool is_depthwise(const Variant& variant) {
  return variant.family.engine == Engine::depthwise || variant.family.engine == Engine::flat;
}

std::string_view depthwise_obstacle(const ConvProblem& p, const Variant& variant) {
  if (p.in_channels != p.groups) return "needs one input channel a group";
  // The loops are unrolled and the filter is held in registers.
  const std::uint64_t stride = std::max(p.stride_h, p.stride_w);
  const std::uint64_t reach =
      std::max((p.kernel_h - 1) * p.dilation_h, (p.kernel_w - 1) * p.dilation_w);
  if (stride > 4 || reach > 32 || p.kernel_h * p.kernel_w > 81) {
    return "needs strides up to 4, and at most 81 taps within 33 pixels";
  }
  if (variant.family.engine != Engine::flat) return {};
  const ImageSize out = output_size(p);
  // With more taps, its masks cost more than aligned chunks gain.
  if (stride > 1 || out.height != p.height || out.width != p.width || p.kernel_h * p.kernel_w > 9) {
    return "needs stride 1, at most 9 taps, and padding that keeps the image's size";
  }
  return p.width < too_wide ? "" : "needs a width under 2^24";
}

void add_depthwise(Draft& draft, Product product, const ConvProblem& p, const Variant& variant) {
  specialize(product, draft, variant);
  const Work work = variant.family.engine == Engine::flat
                        ? in_chunks(product, p, variant.tile)
                        : in_blocks(product, p, variant.tile, draft.deterministic());
  // One batch of all filters.
  product.m = p.out_channels;
  product.a.stride = product.out.stride = 0;
  const std::uint64_t threads = work.threads_a_channel * p.out_channels * p.batch;
  Dispatch dispatch = product.dispatch(work.shader, divide_up(threads, product.constants.THREADS));
  dispatch.flops = 2.0 * static_cast<double>(threads * work.outputs_a_thread * product.k);
  const double cycles = streaming_cycles(draft.device(), dispatch.flops * 6.5 / work.rate);
  draft.add(std::move(dispatch), work.gathers ? 3 * cycles : cycles);
}

}  // namespace onegpu::ops
