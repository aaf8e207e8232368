#include "planning/windows.hpp"

#include <optional>
#include <utility>

#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

std::int64_t unwrapped(std::uint64_t value) { return static_cast<std::int32_t>(value); }

/// From each term of a filter to the next, if that is always as far and nothing else is irregular.
std::optional<std::uint64_t> term_step(const Windows& w) {
  const std::uint64_t phases = w.FILTER_PHASES_W * w.FILTER_PHASES_H * w.FILTER_PHASES_D;
  if (phases != 1 || w.FIRST_WEIGHT != 0 || w.ZERO_TAPS_W != 0 || w.CHANNELS % w.TAP_DEPTH != 0)
    return std::nullopt;
  struct Level {
    std::uint64_t count, step;
  };
  std::optional<std::uint64_t> innermost;
  std::uint64_t terms = 1;
  for (const auto [count, step] :
       {Level{w.TAP_DEPTH, w.TO_NEXT_CHANNEL}, Level{w.KERNEL_W, w.TO_NEXT_TAP_W},
        Level{w.KERNEL_H, w.TO_NEXT_TAP_H}, Level{w.KERNEL_D, w.TO_NEXT_TAP_D},
        Level{w.CHANNELS / w.TAP_DEPTH, w.TO_NEXT_CHANNEL * w.TAP_DEPTH}}) {
    if (count == 1) continue;
    if (!innermost) innermost = step;
    if (step != *innermost * terms) return std::nullopt;
    terms *= count;
  }
  return innermost.value_or(1);
}

/// Whether a chunk of terms has neighbouring channels of one tap.
bool has_chunks_of_channels(const View& view, const Windows& w) {
  const std::uint64_t chunk = chunk_of(view.type);
  return (w.TAP_DEPTH | w.CHANNELS) % chunk == 0 && starts_on_run(view, chunk);
}

View lay_out_filters(View filters, const Windows& w) {
  const auto step = term_step(w);
  if (step == 1 || (step && w.TO_NEXT_FILTER == 1)) {
    filters.layout = step == 1 ? k_contiguous : rows_contiguous;
    filters.ld = step == 1 ? w.TO_NEXT_FILTER.value : *step;
    return stored(filters);
  }
  const std::uint64_t chunk = chunk_of(filters.type);
  const bool along_rows =
      w.TO_NEXT_FILTER == 1 && w.PHASE_FILTERS % chunk == 0 && starts_on_run(filters, chunk);
  filters.layout = {ViewKind::filters, along_rows ? Order::along_rows : Order::along_k};
  filters.aligned = along_rows || (w.TO_NEXT_CHANNEL == 1 && has_chunks_of_channels(filters, w));
  return filters;
}

}  // namespace

WindowAxes axes_of(const Windows& w) {
  return {{{w.WIDTH, w.KERNEL_W, w.STRIDE_W, w.DILATION_W, unwrapped(w.PAD_LEFT), w.OUT_W},
           {w.HEIGHT, w.KERNEL_H, w.STRIDE_H, w.DILATION_H, unwrapped(w.PAD_TOP), w.OUT_H},
           {w.DEPTH, w.KERNEL_D, w.STRIDE_D, w.DILATION_D, unwrapped(w.PAD_FRONT), w.OUT_D}}};
}

Windows with_axes(Windows w, const WindowAxes& axes) {
  const auto set = [](const WindowAxis& axis, auto& size, auto& kernel, auto& stride,
                      auto& dilation, auto& pad, auto& windows) {
    size = axis.size;
    kernel = axis.kernel;
    // A step that is never taken may be of any size.
    stride = axis.windows > 1 ? axis.stride : 1;
    dilation = axis.kernel > 1 ? axis.dilation : 1;
    pad = wrapped(axis.pad);
    windows = axis.windows;
  };
  set(axes[0], w.WIDTH, w.KERNEL_W, w.STRIDE_W, w.DILATION_W, w.PAD_LEFT, w.OUT_W);
  set(axes[1], w.HEIGHT, w.KERNEL_H, w.STRIDE_H, w.DILATION_H, w.PAD_TOP, w.OUT_H);
  set(axes[2], w.DEPTH, w.KERNEL_D, w.STRIDE_D, w.DILATION_D, w.PAD_FRONT, w.OUT_D);
  return w;
}

bool makes_whole_planes(const Product& product) {
  return makes_pixels(product) && product.windows->CHANNELS_LAST == 0 &&
         product.c.images->SPREADS == 0;
}

std::uint64_t images_of(const Product& product) {
  return product.n() / windows_of(*product.windows);
}

bool starts_on_run(const View& view, std::uint64_t elements) {
  return view.address.offset % bytes_of(view.type, elements) == 0;
}

bool output_starts_on_quad(const Product& product) {
  const std::uint64_t residual = product.epilogue.residual.value_or(Address{}).offset;
  return (product.c.address.offset | residual) % bytes_of(product.c.type, 4) == 0;
}

Product in_blocks_of(Product product, std::uint64_t channels) {
  Windows& w = *product.windows;
  w.TAP_DEPTH = channels;
  product.a.k = product.b.k = round_up(w.CHANNELS, channels) * taps_of(w);
  product.a = lay_out_filters(product.a, w);
  product.b.aligned = w.CHANNELS_LAST != 0 && has_chunks_of_channels(product.b, w);
  product.b.layout = {ViewKind::windows, product.b.aligned ? Order::along_k : Order::across_rows};
  return product;
}

bool stores_along_filters(const Product& product) {
  return makes_pixels(product) && product.windows->CHANNELS_LAST != 0;
}

Product turned(Product product) {
  Epilogue& epilogue = product.epilogue;
  std::swap(product.a, product.b);
  std::swap(epilogue.row_scaling, epilogue.column_scaling);
  if (epilogue.bias_for == BiasFor::rows) epilogue.bias_for = BiasFor::columns;
  product.c.images->PIXEL_SIDE = PIXEL_ROWS;
  product.c.aligned = product.c.images->PHASE_CHANNELS % 4 == 0 && output_starts_on_quad(product);
  return product;
}

Tile turned(Tile tile) {
  std::swap(tile.m, tile.n);
  std::swap(tile.part_m, tile.part_n);
  return tile;
}

}  // namespace onegpu::planning
