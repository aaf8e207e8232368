#include "planning/window_packing.hpp"

#include "core/arithmetic.hpp"

namespace onegpu::planning {
namespace {

/// Folding pays where it spares a quarter of the terms.
bool folds(const Windows& w) {
  return 4 * round_up(w.CHANNELS * w.KERNEL_W, 8) <= 3 * round_up(w.CHANNELS, 8) * w.KERNEL_W;
}

/// The same convolution over packed images, whose padding is written out.
Windows packed_windows(Windows w, std::uint32_t step_k) {
  w.HEIGHT = (w.OUT_H - 1) * w.STRIDE_H + (w.KERNEL_H - 1) * w.DILATION_H + 1;
  if (folds(w)) {
    w.CHANNELS = w.CHANNELS * w.KERNEL_W;
    w.KERNEL_W = 1;
    w.STRIDE_W = 1;
  }
  w.WIDTH = (w.OUT_W - 1) * w.STRIDE_W + (w.KERNEL_W - 1) * w.DILATION_W + 1;
  w.PAD_TOP = 0;
  w.PAD_LEFT = 0;
  // A step that has one tap only is cheaper to address, which is worth a few channels of zeros.
  const bool one_tap = 16 * round_up(w.CHANNELS, step_k) <= 17 * round_up(w.CHANNELS, 8);
  w.TAP_DEPTH = one_tap ? step_k : 8;
  return w;
}

/// Each whole image as one row.
View images_as_rows(const Product& product) {
  const Windows& w = *product.windows;
  const std::uint64_t image = w.GROUPS * w.CHANNELS * w.HEIGHT * w.WIDTH;
  return stored({.address = product.b.address,
                 .type = product.b.type,
                 .rows = product.images(),
                 .k = image,
                 .ld = image});
}

/// Adds a pass with a thread for each chunk that it writes.
void add_pass(const Draft& draft, const char* shader, std::uint64_t workgroups, const View& source,
              const Windows& windows, Packed& packed) {
  const View& target = packed.view;
  const double values = static_cast<double>(target.rows * target.k * target.matrices);
  packed.passes.push_back(
      {make_dispatch(shader, workgroups, draft.execution(packing_threads), windows,
                     Folding{folds(windows)}, packing_interface(source, target, packed.ranges)),
       draft.cost().streaming(values * static_cast<double>(size_of(source.type)) +
                              target.bytes())});
}

}  // namespace

Product add_window_packing(Draft& draft, const Product& product, const Form& form,
                           std::uint32_t step_k) {
  const Windows packed = packed_windows(*product.windows, step_k);
  Windows original = *product.windows;
  original.TAP_DEPTH = packed.TAP_DEPTH;
  const std::uint64_t channels = round_up(packed.CHANNELS, packed.TAP_DEPTH);
  const std::uint64_t k = channels * packed.KERNEL_H * packed.KERNEL_W;

  Packed filters{allocate_planes(draft, product.a, form, product.m(), k)};
  if (form.scaled) find_ranges(draft, product.a, filters);
  add_pass(draft, "packing/weights",
           divide_up(product.batch * product.m() * k / 8, packing_threads), product.a, original,
           filters);

  const std::uint64_t image_pixels = packed.HEIGHT * packed.WIDTH;
  require_within("the number of pixels of a padded image", image_pixels,
                 max_indexed_bytes / chunk_bytes);
  View pixels = product.b;
  pixels.rows = product.images() * image_pixels;
  Packed images{allocate_planes(draft, pixels, form, pixels.rows, channels)};
  if (form.scaled) find_ranges(draft, images_as_rows(product), images);
  add_pass(draft, "packing/images",
           divide_up(pixels.rows, packing_threads) * channels / 8 * product.batch, pixels, original,
           images);

  // The loop sees them as windows again.
  images.view.layout = IMAGE_PLANES;
  images.view.rows = product.n();
  images.view.k = k;
  Product result = add_packing(draft, product, filters, images);
  result.windows = packed;
  return result;
}

}  // namespace onegpu::planning
