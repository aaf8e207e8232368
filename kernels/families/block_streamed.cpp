// Block-quantised weights by many rows: the loop of `streamed`, with each weight decoded and
// rounded to A's type on its way into shared memory.
#include <algorithm>

#include "families/families.hpp"
#include "families/matrix_units.hpp"

namespace onegpu::planning {
namespace {

using enum Schedule;

constexpr auto tiles = std::to_array<Tile>({
    {.m = 256, .n = 64, .k = 64, .part_m = 64, .part_n = 64, .schedule = overlapped},
    {.m = 512, .n = 64, .k = 128, .part_m = 64, .part_n = 64, .schedule = overlapped},
});

class BlockStreamed : public DecodingFamily {
 public:
  BlockStreamed()
      : DecodingFamily("block-streamed",
                       "cooperative matrices, with A from packed fragments and the weights decoded "
                       "into shared memory",
                       tiles) {}

  [[nodiscard]] std::string shape_obstacle(const Tile& tile,
                                           const Product& product) const override {
    const std::uint64_t span = traits(product.b.type).coding.span;
    if (tile.k % span == 0) return {};
    return "does not take " + std::string(name(product.b.type)) + ", whose bytes are shared by " +
           std::to_string(span) + " weights";
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Form operands = form(product.types());
    const Packed a = as_fragments(draft, {product.a}, Side::a, tile, operands.type);
    add_tiles(draft, add_packing(draft, product, a, {product.b}),
              matrix_loop(draft, "gemm/block_streamed", tile, operands.type));
  }

 protected:
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const InputTypes& types,
                                           const MatrixShape& fragment) const override {
    return code_book_bytes(types.b) +
           std::max(patch_bytes(tile, fragment),
                    2 * staged_along_k_bytes(tile.n, tile.k, form(types)));
  }
};

}  // namespace

const ProductFamily& gemm_block_streamed() {
  static const BlockStreamed family;
  return family;
}

}  // namespace onegpu::planning
