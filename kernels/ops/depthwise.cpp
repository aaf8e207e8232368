#include "ops/depthwise.hpp"

#include <utility>

#include "core/arithmetic.hpp"
#include "ops/cost.hpp"
#include "ops/tiling.hpp"

namespace onegpu::ops {
namespace {

/// The window must fit in registers, and its extent in memory in 32 bits.
bool reads_whole_window(const ConvProblem& p, const Tile& tile) {
  constexpr std::uint64_t most_elements = 72;
  constexpr std::uint64_t widest = std::uint64_t{1} << 24;
  const std::uint64_t rows = (tile.m - 1) * p.stride_h + (p.kernel_h - 1) * p.dilation_h + 1;
  const std::uint64_t columns = (tile.n - 1) * p.stride_w + (p.kernel_w - 1) * p.dilation_w + 1;
  return p.width < widest && rows * columns <= most_elements;
}

/// Threads may start one output early, for which an odd number of outputs leaves room.
bool reads_odd_rows_in_pairs(const ConvProblem& p, const Constants& c) {
  constexpr std::uint64_t narrowest = 16;
  return c.PART_N == 2 && p.dtype != DType::f32 && p.stride_w == 1 && p.offset_x % 2 == 0 &&
         p.width >= narrowest && (p.width & c.OUT_W) % 2 == 1;
}

}  // namespace

void add_depthwise(Draft& draft, Product product, const ConvProblem& p, const Variant& variant) {
  const Tile& tile = variant.tile;
  specialize(product, draft, variant);
  Constants& c = product.constants;
  c.PART_M = tile.m;
  c.PART_N = tile.n;
  // Where one block spans an axis, the compiler knows which taps are padding.
  c.HIDDEN_ZERO = draft.deterministic() || c.OUT_H <= tile.m || c.OUT_W <= tile.n ? 1 : 0;
  product.b.aligned = tile.n > 1 && (p.offset_x | p.width) % tile.n == 0;
  product.out.aligned = tile.n > 1 && (p.offset_y | c.OUT_W) % tile.n == 0;
  if (!product.b.aligned && reads_whole_window(p, tile)) {
    c.WHOLE_WINDOW = reads_odd_rows_in_pairs(p, c) ? 2 : 1;
  }
  // One batch of all filters.
  product.m = p.out_channels;
  product.a.stride = product.out.stride = 0;
  const std::uint64_t threads =
      divide_up(c.OUT_H, tile.m) * divide_up(c.OUT_W, tile.n) * p.out_channels * p.batch;
  Dispatch dispatch = product.dispatch("conv/depthwise", divide_up(threads, c.THREADS));
  dispatch.flops = 2.0 * static_cast<double>(threads * product.k) * tile.m * tile.n;
  const bool gathers =
      tile.n > 1 && !(product.b.aligned && product.out.aligned) && c.WHOLE_WINDOW != 2;
  const double cycles = streaming_cycles(draft.device(), dispatch.flops * 6.5 / tile.rate);
  draft.add(std::move(dispatch), gathers ? 3 * cycles : cycles);
}

}  // namespace onegpu::ops
