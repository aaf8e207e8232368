#include "planning/window_packing.hpp"

#include <algorithm>

#include "onegpu/detail/rounding.hpp"
#include "planning/windows.hpp"

namespace onegpu::planning {
namespace {

/// The form of the packed images.
struct ImagePacking {
  bool folded = false;  ///< Each tap of a kernel row becomes a channel.
  WindowAxes box;       ///< The size and the pad of what the windows of all phases cover.
  std::uint64_t channels = 0, tap_depth = 8;

  [[nodiscard]] std::uint64_t padded_channels() const { return round_up(channels, tap_depth); }
  [[nodiscard]] PackedImages constants() const {
    return {folded, box[0].size, box[1].size, box[2].size};
  }
};

WindowAxis box_around(std::span<const Product> phases, std::size_t axis) {
  WindowAxis box = axes_of(*phases.front().windows)[axis];
  std::int64_t end = -box.pad;
  for (const Product& phase : phases) {
    const WindowAxis own = axes_of(*phase.windows)[axis];
    box.pad = std::max(box.pad, own.pad);
    end = std::max(end, static_cast<std::int64_t>(own.covered(own.windows)) - own.pad);
  }
  box.size = end + box.pad;
  return box;
}

ImagePacking image_packing(std::span<const Product> phases, std::uint32_t step_k) {
  const Windows& w = *phases.front().windows;
  // Folding pays where it spares a quarter of the terms.
  const bool folded = phases.size() == 1 && 4 * round_up(w.CHANNELS * w.KERNEL_W, 8) <=
                                                3 * round_up(w.CHANNELS, 8) * w.KERNEL_W;
  ImagePacking packing{folded,
                       {box_around(phases, 0), box_around(phases, 1), box_around(phases, 2)},
                       w.CHANNELS * (folded ? w.KERNEL_W.value : 1)};
  // The pixels of a line are sorted by their remainder of the stride, and each has as many.
  packing.box[0].size = folded ? w.OUT_W.value : round_up(packing.box[0].size, w.STRIDE_W);
  // A step that has one tap only is cheaper to address, which is worth a few channels of zeros.
  if (16 * round_up(packing.channels, step_k) <= 17 * packing.padded_channels()) {
    packing.tap_depth = step_k;
  }
  return packing;
}

/// The same windows over the packed images.
Windows packed_windows(const Windows& original, const ImagePacking& packing) {
  WindowAxes axes = axes_of(original);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    axes[i].size = packing.box[i].size;
    axes[i].pad -= packing.box[i].pad;
  }
  if (packing.folded) axes[0].kernel = axes[0].stride = 1;
  return with_axes({.CHANNELS = packing.channels, .TAP_DEPTH = packing.tap_depth}, axes);
}

/// Each whole image as one row.
View images_as_rows(const Product& product) {
  const Windows& w = *product.windows;
  const std::uint64_t image = w.GROUPS * w.CHANNELS * pixels_of(w);
  return stored({.address = product.b.address,
                 .type = product.b.type,
                 .rows = images_of(product),
                 .k = image,
                 .ld = image});
}

/// Adds a pass with a thread for each chunk that it writes.
void add_pass(const Draft& draft, const char* shader, std::uint64_t workgroups, const View& source,
              Windows windows, const ImagePacking& packing, Packed& packed) {
  const View& target = packed.view;
  const double values = static_cast<double>(target.rows * target.k * target.matrices);
  windows.TAP_DEPTH = packing.tap_depth;
  packed.passes.push_back(
      {make_dispatch(shader, workgroups, draft.execution(packing_threads), windows,
                     packing.constants(), packing_interface(source, target, packed.ranges)),
       draft.cost().streaming(values * static_cast<double>(size_of(source.type)) +
                              target.bytes())});
}

Packed pack_filters(Draft& draft, const Product& product, const Form& form,
                    const ImagePacking& packing) {
  const std::uint64_t k =
      packing.padded_channels() * taps_of(packed_windows(*product.windows, packing));
  Packed filters{allocate_planes(draft, product.a, form, product.m(), k)};
  if (form.scaled) {
    find_ranges(draft, product.a, filters);
    write(*product.windows, filters.passes.back().dispatch);
  }
  add_pass(draft, "packing/weights",
           divide_up(product.batch * product.m() * k / 8, packing_threads), product.a,
           *product.windows, packing, filters);
  return filters;
}

Packed pack_images(Draft& draft, const Product& product, const Form& form,
                   const ImagePacking& packing) {
  std::uint64_t image_pixels = 1;
  for (const WindowAxis& axis : packing.box) {
    image_pixels *= axis.size;
    require_within("the number of pixels of a padded image", image_pixels,
                   max_indexed_bytes / chunk_bytes);
  }
  View pixels = product.b;
  pixels.rows = images_of(product) * image_pixels;
  pixels.aligned = pixels.aligned && !packing.folded;
  Packed images{allocate_planes(draft, pixels, form, pixels.rows, packing.padded_channels())};
  if (form.scaled) find_ranges(draft, images_as_rows(product), images);

  WindowAxes axes = axes_of(*product.windows);
  for (std::size_t i = 0; i < axes.size(); ++i) axes[i].pad = packing.box[i].pad;
  add_pass(draft, "packing/images",
           divide_up(pixels.rows, packing_threads) * images.view.k / 8 * product.batch, pixels,
           with_axes(*product.windows, axes), packing, images);
  return images;
}

}  // namespace

std::vector<Product> add_window_packing(Draft& draft, std::span<const Product> phases,
                                        const Form& form, std::uint32_t step_k) {
  const ImagePacking packing = image_packing(phases, step_k);
  Packed images = pack_images(draft, phases.front(), form, packing);
  std::vector<Product> packed;
  draft.add_side_by_side(phases.size(), [&](std::size_t i) {
    const Packed filters = pack_filters(draft, phases[i], form, packing);
    const Windows windows = packed_windows(*phases[i].windows, packing);
    // The loop sees the images as windows again.
    images.view.layout = {ViewKind::packed_windows, Order::across_rows};
    images.view.rows = phases[i].n();
    images.view.k = filters.view.k;
    images.view.repeats = taps_of(windows);
    packed.push_back(add_packing(draft, phases[i], filters, images));
    packed.back().windows = windows;
    images.passes.clear();
  });
  return packed;
}

}  // namespace onegpu::planning
