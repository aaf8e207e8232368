// Block-quantised weights by few rows, on matrix units. Each lane decodes its weights in registers
// and rounds them to A's type; subgroups that share k out add their sums up at the end.
#include <algorithm>

#include "families/families.hpp"
#include "families/matrix_units.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

/// Four lanes share a row, and each takes a run of 32 weights.
constexpr std::uint32_t step = 128;

constexpr auto tiles = std::to_array<Tile>({
    {.m = 8, .n = 16, .k = 256, .part_m = 16, .part_n = 16, .part_k = step},
    {.m = 8, .n = 16, .k = 512, .part_m = 16, .part_n = 16, .part_k = step},
    {.m = 16, .n = 16, .k = 256, .part_m = 16, .part_n = 16, .part_k = step, .packs_a = true},
    {.m = 16, .n = 32, .k = 256, .part_m = 16, .part_n = 32, .part_k = step},
    {.m = 32, .n = 16, .k = 256, .part_m = 32, .part_n = 16, .part_k = step, .packs_a = true},
    {.m = 64, .n = 32, .k = 256, .part_m = 64, .part_n = 32, .part_k = step, .packs_a = true},
    {.m = 64, .n = 64, .k = 256, .part_m = 64, .part_n = 32, .part_k = step, .packs_a = true},
});

/// A in the order in which the lanes meet its terms, so that a subgroup's loads are contiguous.
Packed as_quads(Draft& draft, const Product& product, DType type, const Tile& tile) {
  const View source = along_k(product.a);
  const std::uint64_t subgroup = draft.device().subgroup_size;
  const std::uint64_t block_rows = subgroup / 2;
  View target = source;
  target.type = type;
  target.layout = matrix_in(Order::run_quads);
  target.aligned = true;
  target.ld = round_up(source.k, tile.k);
  const std::uint64_t elements = round_up(source.rows, block_rows) * target.ld;
  target.stride = source.matrices > 1 ? elements : 0;
  target.address = allocate_for(draft, source, bytes_of(type, elements));

  PackingPass pass = packing_interface(source, target);
  pass.BLOCK_ROWS = block_rows;
  pass.BLOCK_K = step;
  const std::uint64_t blocks = elements / (block_rows * step) * source.matrices;
  return {target,
          {{make_dispatch("packing/quads", blocks, draft.execution(4 * subgroup),
                          blocks_of(product.b), pass),
            draft.cost().streaming(source.bytes() + target.bytes())}}};
}

/// Blocks that are whole chunks are fetched well enough by their own lanes. A tall tile needs its
/// registers for the sums.
bool stages_blocks(const Tile& tile, DType weights) {
  return tile.m < 64 && traits(weights).block_bytes % chunk_bytes != 0;
}

class BlockMatrix : public DecodingFamily {
 public:
  BlockMatrix()
      : DecodingFamily("block-matrix",
                       "few rows: cooperative matrices, with the weights decoded in registers",
                       tiles) {}

  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const override {
    if (std::string why = MatrixFamily::device_obstacle(tile, types, device); !why.empty()) {
      return why;
    }
    const MatrixShape shape = fragment_for(tile, form(types).type, device);
    const bool suits =
        shape.m == shape.n && shape.k <= 16 && shape.m * 4 % device.subgroup_size == 0;
    return suits ? "" : "needs square cooperative matrices with a row for every four lanes";
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Form operands = form(product.types());
    const Packed a = tile.packs_a ? as_quads(draft, product, operands.type, tile)
                                  : in_form(draft, along_k(product.a), operands);
    Loop loop = matrix_loop(draft, "gemm/block_matrix", tile, operands.type);
    loop.placing = Placing::known_rows;
    // A step of a single block uses too little of the cache lines that it touches.
    if (tile.k == traits(product.b.type).block_elements) {
      loop.speed.rate *= draft.cost().profile().single_block_speed;
    }
    Blocks blocks = blocks_of(product.b);
    blocks.STAGES_BLOCKS = stages_blocks(tile, product.b.type);
    loop.complete = [use_matrix_units = loop.complete, blocks](Dispatch& dispatch) {
      use_matrix_units(dispatch);
      write(blocks, dispatch);
    };
    add_tiles(draft, add_packing(draft, product, a, {product.b}), loop);
  }

 protected:
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const InputTypes& types,
                                           const MatrixShape& fragment) const override {
    const std::uint32_t exchange = tile.parts() * std::max(tile.part_m, tile.part_n) * 32;
    const std::uint32_t patches = patch_bytes(tile, fragment);
    const std::uint32_t half_a_patch = patches / tile.parts() / 2;
    // A row may start and end inside a chunk, and has an odd number of them.
    const std::uint32_t staged_row = bytes_of(types.b, tile.k) + 3 * chunk_bytes;
    const std::uint32_t blocks = stages_blocks(tile, types.b) ? tile.n * staged_row : 0;
    return std::max({exchange, patches + half_a_patch, blocks}) + 2 * chunk_bytes +
           code_book_bytes(types.b);
  }
};

}  // namespace

const ProductFamily& gemm_block_matrix() {
  static const BlockMatrix family;
  return family;
}

}  // namespace onegpu::planning
