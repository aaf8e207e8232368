// Block-quantised weights by many rows on Hopper's wgmma. The most common types are decoded in
// registers. The others reach `hopper-matrix` through a pass that writes them out.
#include <algorithm>
#include <utility>

#include "hopper/family.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

constexpr auto tiles = std::to_array<Tile>({{.m = 128, .n = 256, .k = 128}});

/// Those of shaders/hopper/runs.cuh.
constexpr std::array decoded_types{DType::q4_0, DType::q8_0, DType::q4_k, DType::q5_k,
                                   DType::mxfp4};

/// A in whole tiles, with its terms in the order in which the weights are decoded.
Packed as_stages(Draft& draft, const Product& product, const Tile& tile, DType type) {
  const View source = along_k(product.a);
  const std::uint64_t rows = round_up(source.rows, tile.m);
  View target = source;
  target.layout = matrix_in(Order::fragments);
  target.type = type;
  target.aligned = true;
  target.ld = round_up(source.k, tile.k);
  target.stride = source.matrices > 1 ? rows * target.ld : 0;
  target.address = allocate_for(draft, source, bytes_of(type, rows * target.ld));

  PackingPass pass = packing_interface(source, target);
  pass.BLOCK_ROWS = tile.m;
  constexpr std::uint64_t terms_a_thread = 32;
  Dispatch dispatch = make_dispatch(
      "packing/stages", rows * target.ld / (packing_threads * terms_a_thread) * source.matrices,
      draft.execution(packing_threads), blocks_of(product.b), pass);
  return {target, {{std::move(dispatch), draft.cost().streaming(source.bytes() + target.bytes())}}};
}

class BlockWeights : public HopperFamily {
 public:
  BlockWeights()
      : HopperFamily({.name = "hopper-blocks",
                      .description = "PTX: Hopper's wgmma, with the weights decoded in registers",
                      .needs_block_weights = true},
                     tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    const auto form = single_product_form(types);
    return std::ranges::count(decoded_types, types.b) != 0 && form && !form->scaled;
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const DType type = single_product_form(product.types())->type;
    const Packed a = as_stages(draft, product, tile, type);
    add_tiles(draft, add_packing(draft, product, a, {product.b}),
              hopper_loop(draft, "blocks", tile, type));
  }

 protected:
  [[nodiscard]] double rate(const Tile& /*tile*/) const override { return 1200; }
};

}  // namespace

const ProductFamily& hopper_blocks() {
  static const BlockWeights family;
  return family;
}

}  // namespace onegpu::planning
