// For very few rows: B is streamed once, and the threads share k out. A thread has all rows of
// part_n columns, and loads part_k 16-bit elements of each column at a time.
#include <utility>

#include "families/families.hpp"
#include "planning/tiling.hpp"

namespace onegpu::planning {
namespace {

constexpr auto tiles = std::to_array<Tile>({
    {.m = 1, .n = 2, .k = 2048, .part_n = 2, .part_k = 16},
    {.m = 1, .n = 2, .k = 512, .part_n = 1, .part_k = 64},
    {.m = 1, .n = 16, .k = 128, .part_n = 2, .part_k = 32},
    {.m = 1, .n = 8, .k = 256, .part_n = 2, .part_k = 32},
    {.m = 4, .n = 16, .k = 256, .part_n = 4, .part_k = 8},
});

/// With more rows B is read too often, which the cost model does not see.
constexpr std::uint64_t most_rows = 16;
/// Where B's rows are contiguous, so many threads lie side by side across them, a chunk each.
constexpr std::uint32_t threads_across = 16;

/// In one step, each thread takes eight terms of its columns.
std::uint32_t threads_of(const Tile& tile) { return tile.k / 8 * (tile.n / tile.part_n); }

/// A product with one dense column as its transpose, which has one row. Any other stays as it is.
Product with_few_rows(Product product) {
  const bool has_one_column = product.n() == 1 && product.c.ld == 1 && !product.routes;
  // A bias for each row would be read for each matrix of a batch.
  const bool keeps_bias = product.epilogue.bias_for == BiasFor::none || product.b.matrices == 1;
  if (!has_one_column || !keeps_bias || size_of(product.a.type) != size_of(product.b.type)) {
    return product;
  }
  std::swap(product.a, product.b);
  // The terms of a dense column lie as those of a row do.
  if (product.a.ld == 1) {
    product.a.layout = k_contiguous;
    product.a.ld = product.k();
    product.a = stored(product.a);
  }
  product.c.ld = product.n();
  if (product.epilogue.bias_for != BiasFor::none) product.epilogue.bias_for = BiasFor::rows;
  return product;
}

class Rows : public ProductFamily {
 public:
  Rows()
      : ProductFamily(
            {.name = "rows",
             .description = "very few rows: streams B once, with the threads sharing out k"},
            tiles) {}

  /// A chunk of B must take whole chunks of A.
  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return is_floating(types.a) && is_floating(types.b) && size_of(types.a) >= size_of(types.b);
  }
  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& /*types*/,
                                            const Capabilities& device) const override {
    const std::uint32_t threads = threads_of(tile);
    return unmet({.threads = threads, .shared_bytes = (threads * 8 + 128) * 4}, device);
  }
  [[nodiscard]] bool is_candidate(const Tile& tile, const Product& given) const override {
    const Product product = with_few_rows(given);
    // The family `columns` is several times as fast for any other B.
    if (product.b.layout != k_contiguous) return false;
    // A tile whose threads all share out k is for one row by long rows of B.
    return product.m() <= (tile.part_n == tile.n ? 1 : most_rows);
  }
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const override {
    const std::uint32_t sums = tile.m * tile.part_n;
    return {.rate = 16.0 + sums, .resident = estimated_residents(threads_of(tile), sums, device)};
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& given) const override {
    const Product product = with_few_rows(given);
    const std::uint32_t chunk = chunk_of(product.b.type);
    Loop loop{.shader = "gemm/rows",
              .tile = tile,
              .threads = threads_of(tile),
              .speed = draft.cost().speed(),
              .longest_k = longest_k(draft.device(), tile.k),
              .stays_within_k = false,
              .placing = Placing::known_rows};
    loop.tile.part_k = tile.part_k / 8 * chunk;
    if (product.b.layout != k_contiguous) {
      loop.tile.n = threads_across * chunk;
      loop.tile.k = loop.threads / threads_across * chunk;
      loop.speed.resident *= draft.cost().profile().rows_across_residents;
    }
    Product gathered = product;
    gathered.a = along_k(product.a);
    add_tiles(draft, gathered, loop);
  }
};

}  // namespace

const ProductFamily& gemm_rows() {
  static const Rows family;
  return family;
}

}  // namespace onegpu::planning
