// Block-quantised weights by rows of f32 that may not be narrowed, on matrix units. A pass splits A
// into two f16 parts, and the loop multiplies both with the weights' exact levels.
#include <algorithm>

#include "families/families.hpp"
#include "families/matrix_units.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

/// The longest span of a run.
constexpr std::uint32_t step = 128;

/// The loop takes a part_k of at most 64.
constexpr auto tiles = std::to_array<Tile>({
    {.m = 64, .n = 64, .k = step, .part_m = 16, .part_n = 64, .part_k = 64},
    {.m = 32, .n = 64, .k = step, .part_m = 32, .part_n = 32, .part_k = 32},
    {.m = 16, .n = 32, .k = step, .part_m = 16, .part_n = 32, .part_k = 32},
});

/// A as shaders/blocks/split_layout.glsl has it.
Packed as_split_rows(Draft& draft, const Product& product, const Tile& tile) {
  const View source = along_k(product.a);
  View target = source;
  target.type = DType::f16;
  target.layout = matrix_in(Order::run_quads);
  target.aligned = true;
  target.planes = 2;
  target.ld = round_up(source.k, step);
  const std::uint64_t sums = target.ld / traits(product.b.type).coding.scale_span;
  const std::uint64_t bytes = round_up(source.rows, tile.m) * (target.ld + sums + 1) * 4;
  target.stride = source.matrices > 1 ? bytes / size_of(target.type) : 0;
  target.address = allocate_for(draft, source, bytes);

  PackingPass pass = packing_interface(source, target);
  pass.BLOCK_ROWS = tile.m;
  pass.BLOCK_K = fragment_for(tile, target.type, draft.device()).k;
  return {target,
          {{make_dispatch("packing/split_rows", source.rows * source.matrices,
                          draft.execution(packing_threads), blocks_of(product.b), pass),
            draft.cost().streaming(source.bytes() + target.bytes())}}};
}

class BlockSplit : public DecodingFamily {
 public:
  BlockSplit()
      : DecodingFamily("block-split",
                       "cooperative matrices, on two f16 parts of A and the weights' exact levels",
                       tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return types.a == DType::f32 && is_block(types.b);
  }
  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const override {
    if (std::string why = MatrixFamily::device_obstacle(tile, types, device); !why.empty()) {
      return why;
    }
    const bool suits = fragment_for(tile, DType::f16, device).k <= 16;
    return suits ? "" : "needs cooperative matrices of at most 16 terms";
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    add_tiles(draft, add_packing(draft, product, as_split_rows(draft, product, tile), {product.b}),
              matrix_loop(draft, "gemm/block_split", tile, DType::f16));
  }

 protected:
  [[nodiscard]] Form form(const InputTypes& /*types*/) const override { return {DType::f16}; }
  /// It takes two products and scales their sums, but stages only one operand.
  [[nodiscard]] double relative_speed() const override { return 0.8; }
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const InputTypes& types,
                                           const MatrixShape& fragment) const override {
    const BlockCoding& coding = traits(types.b).coding;
    const std::uint32_t floats_a_group = coding.has_minimums ? 2 * tile.n + tile.m : tile.n;
    const std::uint32_t staged = staged_along_k_bytes(tile.n, tile.k, form(types)) +
                                 tile.k / coding.scale_span * floats_a_group * 4;
    const std::uint32_t sums = tile.k / tile.part_k * fragment.m * (tile.n + 4) * 4;
    return std::max(staged, sums) + code_book_bytes(types.b);
  }
};

}  // namespace

const ProductFamily& gemm_block_split() {
  static const BlockSplit family;
  return family;
}

}  // namespace onegpu::planning
