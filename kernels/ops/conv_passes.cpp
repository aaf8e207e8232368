// Convolution as a product: the filters are A, the windows of all images are B, and the groups are
// the batch.
#include <utility>

#include "core/arithmetic.hpp"
#include "ops/conv.hpp"
#include "ops/cost.hpp"
#include "ops/depthwise.hpp"
#include "ops/packing.hpp"
#include "ops/tiling.hpp"

namespace onegpu::ops {
namespace {

constexpr std::uint32_t pass_threads = 128;

void set_geometry(Constants& c, const ConvProblem& p) {
  const ImageSize out = output_size(p);
  c.GROUPS = word("groups", p.groups);
  c.CHANNELS = word("in_channels", p.in_channels / p.groups);
  c.HEIGHT = word("height", p.height);
  c.WIDTH = word("width", p.width);
  c.KERNEL_H = word("kernel_h", p.kernel_h);
  c.KERNEL_W = word("kernel_w", p.kernel_w);
  // A step that is never taken may be of any size.
  c.STRIDE_H = word("stride_h", out.height > 1 ? p.stride_h : 1);
  c.STRIDE_W = word("stride_w", out.width > 1 ? p.stride_w : 1);
  c.DILATION_H = word("dilation_h", p.kernel_h > 1 ? p.dilation_h : 1);
  c.DILATION_W = word("dilation_w", p.kernel_w > 1 ? p.dilation_w : 1);
  c.PAD_TOP = word("pad_top", p.pad_top);
  c.PAD_LEFT = word("pad_left", p.pad_left);
  c.OUT_H = word("the output height", out.height);
  c.OUT_W = word("the output width", out.width);
}

Product implicit_product(const ConvProblem& p) {
  const std::uint64_t element = size_of(p.dtype);
  Product product{.loader = "conv",
                  .input = p.dtype,
                  .output = p.dtype,
                  .bias = {conv_bias, p.offset_bias * element},
                  .residual = {conv_residual, p.offset_residual * element},
                  .m = p.out_channels / p.groups,
                  .k = p.in_channels / p.groups * p.kernel_h * p.kernel_w,
                  .batch = p.groups};
  Constants& c = product.constants;
  set_geometry(c, p);
  const std::uint64_t pixels = std::uint64_t{c.OUT_H} * c.OUT_W;
  product.n = p.batch * pixels;
  product.a = Matrix::stored({conv_w, p.offset_w * element}, product.k, product.m * product.k,
                             ALONG_K, product.k, p.dtype);
  product.b = {{conv_x, p.offset_x * element}, 0, c.CHANNELS * p.height * p.width, IMAGE_TAPS};
  product.out = Matrix::stored({conv_y, p.offset_y * element}, pixels, product.m * pixels, ALONG_K,
                               pixels, p.dtype, 4 * element);
  product.out.aligned = product.out.aligned && (!p.residual || p.offset_residual % 4 == 0);
  c.IMAGE_STRIDE = word("the size of one image of y", p.out_channels * pixels);
  c.BIAS = p.bias ? PER_ROW : 0;
  c.RESIDUAL = p.residual ? 1 : 0;
  product.set_activation(p.activation);
  return product;
}

/// Each image is a matrix of channels by pixels already, and the images are the batch.
Product pointwise_product(const Product& implicit, const ConvProblem& p) {
  const std::uint64_t pixels = implicit.out.ld;
  Product product = implicit;
  product.loader = "gemm";
  product.constants = {.BIAS = implicit.constants.BIAS, .RESIDUAL = implicit.constants.RESIDUAL};
  product.set_activation(p.activation);
  product.n = pixels;
  product.batch = p.batch;
  product.a.stride = 0;
  product.b =
      Matrix::stored(product.b.address, pixels, product.k * pixels, ALONG_ROWS, pixels, p.dtype);
  return product;
}

void add_pass(Draft& draft, Product pass, const char* shader, std::uint64_t workgroups,
              std::uint64_t bytes, bool independent) {
  pass.constants.THREADS = pass_threads;
  Dispatch dispatch = pass.dispatch(shader, workgroups);
  dispatch.independent = independent;
  draft.add(std::move(dispatch), streaming_cycles(draft.device(), static_cast<double>(bytes)));
}

void add_im2col(Draft& draft, Product product, const Variant& variant) {
  constexpr std::uint32_t taps_a_thread = 8;
  const std::uint64_t ld = round_up(product.n, 8);
  const std::uint64_t bytes = ld * product.k * size_of(product.input);
  require_within("the size of the windows, in bytes,", bytes, max_indexed_bytes);
  Product pass = product;
  specialize(pass, draft, variant);
  pass.constants.TILE_K = taps_a_thread;
  pass.out = Matrix::stored(draft.allocate(bytes * product.batch), ld, ld * product.k, ALONG_ROWS,
                            product.n, product.input);
  add_pass(draft, pass, "conv/im2col",
           divide_up(ld, pass_threads) * divide_up(product.k, taps_a_thread) * product.batch,
           2 * bytes * product.batch, false);
  product.loader = "gemm";
  product.b = pass.out;
  add_tiles(draft, product, variant);
}

/// The geometry of the same convolution over packed images, whose padding is written out.
Constants packed_geometry(Constants c) {
  c.HEIGHT = (c.OUT_H - 1) * c.STRIDE_H + (c.KERNEL_H - 1) * c.DILATION_H + 1;
  if (c.FOLDED != 0) {
    c.CHANNELS *= c.KERNEL_W;
    c.KERNEL_W = c.STRIDE_W = 1;
  }
  c.WIDTH = (c.OUT_W - 1) * c.STRIDE_W + (c.KERNEL_W - 1) * c.DILATION_W + 1;
  c.PAD_TOP = c.PAD_LEFT = 0;
  return c;
}

void add_image_ranges(Draft& draft, Product& product, const ConvProblem& p) {
  const std::uint64_t image = p.in_channels * p.height * p.width;
  Product filters = side_a(product);
  Product images{.a = Matrix::stored(product.b.address, image, 0, ALONG_K, image, p.dtype),
                 .m = p.batch,
                 .k = image};
  add_ranges(draft, filters, images);
  product.ranges_a = filters.ranges_a;
  product.ranges_b = images.ranges_a;
}

void add_packed(Draft& draft, Product product, const ConvProblem& p, const Variant& variant) {
  const bool splits = variant.family.engine == Engine::split;
  if (splits) add_image_ranges(draft, product, p);
  Product pass = product;
  Constants& c = pass.constants;
  c.PLANES = splits ? 2 : 1;
  // Folding pays where it spares a quarter of the terms.
  const std::uint64_t channels = c.CHANNELS;
  c.FOLDED =
      4 * round_up(channels * c.KERNEL_W, 8) <= 3 * round_up(channels, 8) * c.KERNEL_W ? 1 : 0;
  Constants geometry = packed_geometry(c);
  // A tile that has one tap only is cheaper to address, which is worth a few channels of zeros.
  const bool one_tap =
      16 * round_up(geometry.CHANNELS, variant.tile.k) <= 17 * round_up(geometry.CHANNELS, 8);
  c.TAP_DEPTH = geometry.TAP_DEPTH = one_tap ? variant.tile.k : 8;
  const std::uint64_t depth = round_up(geometry.CHANNELS, c.TAP_DEPTH);
  const std::uint64_t k = depth * geometry.KERNEL_H * geometry.KERNEL_W;
  const std::uint64_t element = size_of(p.dtype);

  const Matrix filters = pass.out = allocate_planes(draft, side_a(product), product.m, k);
  const std::uint64_t weights = p.out_channels * k;
  add_pass(draft, pass, "conv/pack_weights", divide_up(weights / 8, pass_threads),
           2 * weights * element, false);

  const std::uint64_t image_pixels = std::uint64_t{geometry.HEIGHT} * geometry.WIDTH;
  require_within("the number of pixels of a padded image", image_pixels, max_indexed_bytes / 16);
  pass.n = p.batch * image_pixels;
  Matrix images = pass.out = allocate_planes(draft, side_b(product), pass.n, depth);
  add_pass(draft, pass, "conv/pack_images", divide_up(pass.n, pass_threads) * depth / 8 * p.groups,
           2 * pass.n * depth * p.groups * element, true);

  images.layout = IMAGE_PLANES;
  Product packed = product;
  packed.constants = geometry;
  packed.k = k;
  add_tiles(draft, with_planes(packed, filters, images), variant);
  if (splits) add_repair(draft, product);
}

}  // namespace

std::string_view geometry_obstacle(const ConvProblem& p, const Variant& variant) {
  if (variant.family.route == Route::pointwise) {
    const bool pointwise = p.kernel_h == 1 && p.kernel_w == 1 && p.stride_h == 1 &&
                           p.stride_w == 1 && p.groups == 1 &&
                           (p.pad_top | p.pad_left | p.pad_bottom | p.pad_right) == 0;
    if (!pointwise) return "needs a 1x1 kernel with stride 1, one group and no padding";
  }
  return is_depthwise(variant) ? depthwise_obstacle(p, variant) : "";
}

void add_conv_passes(Draft& draft, const ConvProblem& p, const Variant& variant) {
  const Product product = implicit_product(p);
  if (is_depthwise(variant)) return add_depthwise(draft, product, p, variant);
  switch (variant.family.route) {
    case Route::direct:
      return add_tiles(draft, product, variant);
    case Route::packed:
      return add_packed(draft, product, p, variant);
    case Route::pointwise:
      return add_matrix_product(draft, pointwise_product(product, p), variant);
    case Route::im2col:
      return add_im2col(draft, product, variant);
  }
}

}  // namespace onegpu::ops
