// A convolution over images with up to eight channels, whose pixels a workgroup reads only once. A
// pass writes the filters as fragments. A tile is filters by windows.
#include <algorithm>
#include <bit>
#include <numeric>

#include "families/conv_units.hpp"
#include "families/families.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

using enum Schedule;

constexpr auto tiles = std::to_array<Tile>({
    {.m = 64, .n = 128, .k = 32, .part_m = 64, .part_n = 32, .schedule = overlapped},
    {.m = 32, .n = 128, .k = 32, .part_m = 32, .part_n = 32, .schedule = overlapped},
});

constexpr std::uint64_t chunk = chunk_of(DType::f16);
/// The loop that gathers the pixels is unrolled.
constexpr std::uint64_t most_pixel_bytes = 16384;

/// The channels that a pixel is filled up to, so that every window starts on a chunk.
std::uint64_t padded_channels(const Windows& w) {
  return std::max(std::bit_ceil(w.CHANNELS.value), chunk / std::gcd(w.STRIDE_W.value, chunk));
}

/// The same product, with each kernel row filled up to whole slices.
Product in_whole_slices(Product product, std::uint64_t slice) {
  Windows& w = *product.windows;
  const std::uint64_t channels = padded_channels(w);
  const std::uint64_t taps = round_up(w.KERNEL_W * channels, slice) / channels;
  w.ZERO_TAPS_W = taps - w.KERNEL_W;
  w.KERNEL_W = taps;
  return in_blocks_of(product, channels);
}

/// The same product, with its windows counted in blocks.
Product in_blocks(Product product, std::uint64_t columns, std::uint64_t lines) {
  ImageOutput& output = *product.c.images;
  output.BLOCK_COLUMNS = columns;
  output.BLOCK_LINES = lines;
  product.b.rows =
      images_of(product) * round_up(output.GRID_W, columns) * round_up(output.GRID_H, lines);
  product.c.aligned = product.c.aligned && output.GRID_W % 4 == 0;
  return product;
}

class Stem : public ConvMatrixFamily {
 public:
  Stem()
      : ConvMatrixFamily(
            {.name = "stem",
             .description = "up to eight channels on cooperative matrices: all windows "
                            "of a block share their pixels"},
            tiles) {}

  [[nodiscard]] std::string shape_obstacle(const Tile& /*tile*/,
                                           const Product& product) const override {
    if (!makes_pixels(product)) return "does not compute the gradient of the weights";
    const Windows& w = *product.windows;
    const bool is_flat = w.DEPTH == 1 && axes_of(w)[2].is_pointwise();
    return is_flat && w.CHANNELS <= chunk && w.DILATION_W == 1
               ? ""
               : "needs 2-D images with at most 8 channels a group, and no dilation across";
  }

  void add_passes(Draft& draft, const Tile& named, const Product& given) const override {
    const bool turns = stores_along_filters(given);
    const Tile tile = oriented(*this, named, given, draft.device());
    const MatrixShape fragment = fragment_for(tile, given.a.type, draft.device());
    const std::uint64_t columns = turns ? fragment.m : fragment.n;
    const std::uint64_t lines = named.n / columns;

    Product product = in_blocks(in_whole_slices(given, fragment.k), columns, lines);
    const WindowAxes axes = axes_of(*product.windows);
    const std::uint64_t pixels = axes[0].covered(columns) * axes[1].covered(lines);
    const std::uint64_t staged = pixels * product.windows->TAP_DEPTH + columns * fragment.k;
    require_within("the shared memory needed, in bytes,", bytes_of(given.b.type, staged),
                   most_pixel_bytes);

    const Packed filters =
        filters_as_fragments(draft, product.a, *product.windows, turns ? Side::b : Side::a, tile);
    product = add_packing(draft, product, filters, {product.b});
    product.windows->KERNEL_W = given.windows->KERNEL_W;
    // Its gathering does not grow with k.
    product.b.aligned = true;
    draft.add(whole_product_pass(draft, turns ? turned(product) : product,
                                 matrix_loop(draft, "conv/stem", tile, given.a.type)));
  }

 protected:
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const InputTypes& /*types*/,
                                           const MatrixShape& fragment) const override {
    return std::max<std::uint64_t>(patch_bytes(tile, fragment), most_pixel_bytes);
  }
};

}  // namespace

const ProductFamily& conv_stem() {
  static const Stem family;
  return family;
}

}  // namespace onegpu::planning
