// For few rows or few columns of f16 or bf16. The subgroups share k out, and each loads both
// operands straight into fragments.
#include <algorithm>

#include "families/families.hpp"
#include "families/sides.hpp"

namespace onegpu::planning {
namespace {

/// `part_k` is 32, 64, 96 or 128.
constexpr auto tiles = std::to_array<Tile>({
    {.m = 16, .n = 16, .k = 512, .part_m = 16, .part_n = 16, .part_k = 64},
    {.m = 16, .n = 32, .k = 256, .part_m = 16, .part_n = 32, .part_k = 64},
    {.m = 16, .n = 32, .k = 512, .part_m = 16, .part_n = 32, .part_k = 64},
    {.m = 32, .n = 32, .k = 512, .part_m = 32, .part_n = 32, .part_k = 64},
    {.m = 64, .n = 32, .k = 512, .part_m = 64, .part_n = 32, .part_k = 64},
});

/// Contiguous rows are loaded in runs, which must be aligned.
View readable(const View& matrix) { return matrix.aligned ? matrix : along_k(matrix); }

class Thin : public ThinFamily {
 public:
  Thin()
      : ThinFamily({.name = "thin",
                    .description = "few rows or columns on tensor cores: the subgroups share out "
                                   "k, and load straight into fragments"},
                   tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return types.a == types.b && (types.a == DType::f16 || types.a == DType::bf16);
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& given) const override {
    Product product = given;
    product.a = readable(given.a);
    product.b = readable(given.b);
    add_tiles(draft, product,
              matrix_loop(draft, "gemm/thin", oriented(tile, product), product.a.type));
  }

 protected:
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const InputTypes& /*types*/,
                                           const MatrixShape& /*fragment*/) const override {
    const std::uint32_t block_words = 16 * (tile.part_n % 32 == 0 ? 40 : 24);
    const std::uint32_t exchange_words = 8 * std::max(tile.part_m, tile.part_n);
    return tile.parts() * std::max(block_words, exchange_words) * 4 + 2 * chunk_bytes;
  }
  /// It loads each fragment from the cache, where other loops have it in shared memory.
  [[nodiscard]] double relative_speed() const override { return 0.6; }
};

}  // namespace

const ProductFamily& gemm_thin() {
  static const Thin family;
  return family;
}

}  // namespace onegpu::planning
