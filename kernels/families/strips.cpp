// A convolution with the channels last, in which all taps of a kernel row share each fragment of
// pixels. A pass writes the filters as fragments. A tile is filters by windows by channels.
#include <algorithm>

#include "families/conv_units.hpp"
#include "families/families.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

using enum Schedule;

constexpr auto tiles = std::to_array<Tile>({
    {.m = 128, .n = 112, .k = 32, .part_m = 32, .part_n = 112, .schedule = overlapped},
    {.m = 128, .n = 64, .k = 32, .part_m = 32, .part_n = 64, .schedule = overlapped},
    {.m = 64, .n = 64, .k = 32, .part_m = 32, .part_n = 64},
    {.m = 32, .n = 128, .k = 32, .part_m = 32, .part_n = 32},
    {.m = 16, .n = 128, .k = 32, .part_m = 16, .part_n = 32},
});

/// A subgroup holds two slices of its filters for every tap of a kernel row.
constexpr std::uint64_t most_filter_taps = 128;
/// The rates are those of a kernel row with three taps.
constexpr double usual_taps = 3;

/// The shared memory for so many rows of pixels.
std::uint64_t staging_bytes(std::uint64_t rows, const Tile& tile) {
  return (tile.schedule == simple ? 1 : 2) * rows * staged_along_k_bytes(1, tile.k, {});
}

/// The turned product, with its windows counted in strips of so many lines and whole tiles.
Product in_strips(const Product& product, std::uint64_t lines, std::uint64_t tile_columns) {
  Product strips = turned(product);
  ImageOutput& output = *strips.c.images;
  output.STRIP_LINES = lines;
  output.STRIP_COLUMNS = round_up(output.GRID_W, tile_columns);
  output.ALL_LINES = product.n() / output.GRID_W;
  strips.a.rows = round_up(output.ALL_LINES, lines) * output.STRIP_COLUMNS;
  return strips;
}

/// Of a step with so many columns of windows, by the pixels that it stages for each tap.
double slowdown(const Profile& profile, const WindowAxis& across, std::uint64_t columns) {
  const double staged = real(across.covered(columns)) / real(columns * across.kernel);
  const double usually = (1 + (usual_taps - 1) / real(columns)) / usual_taps;
  const double ratio = profile.strips_staging_ratio;
  return (1 + ratio * staged / usually) / (1 + ratio);
}

class Strips : public ConvMatrixFamily {
 public:
  Strips()
      : ConvMatrixFamily(
            {.name = "strips",
             .description = "channels last on cooperative matrices: the taps of a kernel "
                            "row share their pixels"},
            tiles) {}

  [[nodiscard]] std::string shape_obstacle(const Tile& tile,
                                           const Product& product) const override {
    if (!makes_pixels(product)) return "does not compute the gradient of the weights";
    if (!in_blocks_of(product, tile.k).b.aligned) {
      return "needs the channels last, and those of a group in aligned runs of 16 bytes";
    }
    const Windows& w = *product.windows;
    if (w.KERNEL_W * tile.part_m > most_filter_taps || w.STRIDE_W > 2 || w.DILATION_W > 4) {
      return "needs kernel rows of at most " + std::to_string(most_filter_taps / tile.part_m) +
             " taps, with a stride up to 2 and a dilation up to 4";
    }
    return {};
  }

  void add_passes(Draft& draft, const Tile& named, const Product& given) const override {
    const WindowAxis across = axes_of(*given.windows)[0];
    Tile tile = turned(named);
    tile.k *= across.kernel;
    tile.part_k *= across.kernel;
    const std::uint64_t lines = fragment_for(turned(named), given.a.type, draft.device()).m;
    const std::uint64_t columns = tile.m / lines;
    require_shared_bytes(staging_bytes(lines * across.covered(columns), named), draft.device());

    const Product product = in_strips(in_blocks_of(given, named.k), lines, columns);
    const Packed filters = filters_as_fragments(draft, product.b, *product.windows, Side::b, tile);
    Loop loop = matrix_loop(draft, "conv/strips", tile, product.a.type);
    loop.speed.rate /= slowdown(draft.cost().profile(), across, columns);
    loop.complete = [on_units = loop.complete, output = *product.c.images](Dispatch& dispatch) {
      on_units(dispatch);
      // The loop needs these even where it stores partial sums, which are no pixels.
      write(output.STRIP_LINES, dispatch);
      write(output.STRIP_COLUMNS, dispatch);
      write(output.ALL_LINES, dispatch);
    };
    add_tiles(draft, add_packing(draft, product, {product.a}, filters), loop);
  }

 protected:
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const InputTypes& /*types*/,
                                           const MatrixShape& fragment) const override {
    return std::max<std::uint64_t>(patch_bytes(turned(tile), fragment),
                                   staging_bytes(tile.n, tile));
  }
};

}  // namespace

const ProductFamily& conv_strips() {
  static const Strips family;
  return family;
}

}  // namespace onegpu::planning
