// For very few rows against a B that is not transposed, and very few columns against a transposed
// A. The wide side is streamed once. A thread has one chunk of its columns, and eight terms of a
// step.
#include "families/families.hpp"
#include "families/sides.hpp"
#include "planning/windows.hpp"

namespace onegpu::planning {
namespace {

constexpr std::uint32_t octet = 8;

/// `n` counts 16-bit elements, so a tile has half as many columns of f32.
constexpr Tile columns_tile(std::uint32_t m, std::uint32_t n, std::uint32_t k) {
  return {.m = m, .n = n, .k = k, .part_m = m, .part_n = octet, .part_k = octet};
}

constexpr std::array tiles{
    columns_tile(1, 32, 1024), columns_tile(1, 64, 512), columns_tile(1, 256, 64),
    columns_tile(2, 64, 256),  columns_tile(4, 32, 512), columns_tile(4, 64, 256),
    columns_tile(4, 256, 64),
};

/// Each further row of tiles reads the wide side again, which the cost model does not see.
constexpr std::uint64_t most_tiles_down = 2;
/// A narrower tile wastes much of each cache line that it reads of an unaligned wide side.
constexpr std::uint32_t least_unaligned_n = 256;

/// The wide side is the one whose rows are contiguous, or if both are, the larger.
bool streams_a(const Product& product) {
  return product.b.layout != rows_contiguous ||
         (product.a.layout == rows_contiguous && has_thin_b(product));
}

class Columns : public ProductFamily {
 public:
  Columns()
      : ProductFamily({.name = "columns",
                       .description = "very few rows against a B that is not transposed, or the "
                                      "mirror image: each thread streams a few columns"},
                      tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return is_floating(types.a) && is_floating(types.b);
  }
  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& /*types*/,
                                            const Capabilities& device) const override {
    const std::uint32_t threads = tile.parts();
    return unmet({.threads = threads, .shared_bytes = threads * (octet + tile.m) * 4}, device);
  }
  [[nodiscard]] std::string shape_obstacle(const Tile& /*tile*/,
                                           const Product& product) const override {
    if (product.a.layout == rows_contiguous || product.b.layout == rows_contiguous) return {};
    return "needs a B that is not transposed, or an A that is";
  }
  [[nodiscard]] bool is_candidate(const Tile& tile, const Product& product) const override {
    const bool thin_b = streams_a(product);
    const View& wide = thin_b ? product.a : product.b;
    return (thin_b ? product.n() : product.m()) <= most_tiles_down * tile.m &&
           (wide.aligned || tile.n >= least_unaligned_n);
  }
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const override {
    const std::uint32_t sums = tile.m * octet;
    return {.rate = 16.0 + sums, .resident = estimated_residents(tile.parts(), sums, device)};
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& given) const override {
    const bool thin_b = streams_a(given);
    Product product = given;
    View& thin = thin_b ? product.b : product.a;
    thin = along_k(thin);
    Tile step = tile;
    step.n = tile.n / octet * chunk_of((thin_b ? product.a : product.b).type);
    const Loop loop{.shader = "gemm/columns",
                    .tile = thin_b ? turned(step) : step,
                    .threads = tile.parts(),
                    .speed = draft.cost().speed(),
                    .longest_k = longest_k(draft.device(), tile.k),
                    .placing = Placing::known_layer};
    add_tiles(draft, product, with_thin_side(loop, thin_b));
  }
};

}  // namespace

const ProductFamily& gemm_columns() {
  static const Columns family;
  return family;
}

}  // namespace onegpu::planning
