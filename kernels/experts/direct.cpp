// Routed experts on matrix units. The weights go from memory straight into registers, where block
// types are decoded. The rows are gathered into shared memory.
#include <algorithm>
#include <array>

#include "experts/families.hpp"
#include "experts/interfaces.hpp"
#include "experts/passes.hpp"
#include "families/matrix_units.hpp"

namespace onegpu::planning {
namespace {

/// Four lanes share a column, and each takes a run of 32 weights.
constexpr std::uint32_t stretch = 128;
constexpr std::uint32_t fragment_rows = 16;

constexpr auto dense_tiles = std::to_array<Tile>({
    {.m = 4, .n = 64, .k = 256, .part_m = 16, .part_n = 32, .part_k = stretch},
    {.m = 64, .n = 128, .k = 128, .part_m = 64, .part_n = 32, .packs_a = true},
    {.m = 128, .n = 256, .k = 128, .part_m = 128, .part_n = 32, .packs_a = true},
});

constexpr auto block_tiles = std::to_array<Tile>({
    {.m = 1, .n = 16, .k = 512, .part_m = 16, .part_n = 16, .part_k = stretch},
    {.m = 4, .n = 64, .k = 256, .part_m = 16, .part_n = 32, .part_k = stretch},
    {.m = 16, .n = 128, .k = 128, .part_m = 16, .part_n = 16, .packs_a = true},
    {.m = 32, .n = 128, .k = 128, .part_m = 32, .part_n = 32, .packs_a = true},
    {.m = 64, .n = 128, .k = 128, .part_m = 64, .part_n = 32, .packs_a = true},
});

/// An expert's last tile is often nearly empty, so it may take a second loop of so many rows.
/// A lower tile gains little by that, and a taller one spills.
constexpr std::uint32_t short_rows(const Tile& tile) { return tile.m == 64 ? 32 : 0; }

/// How a lane's run lies along k. Of 16-bit weights, four lanes load neighbouring chunks.
Blocks runs_of(const View& weights) {
  if (is_block(weights.type)) return blocks_of(weights);
  return {.RUN_SPAN = stretch, .SCALES_IN_F16 = false};
}

class Direct : public MatrixFamily {
 public:
  using MatrixFamily::MatrixFamily;

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    if (!is_floating(types.a) || !MatrixFamily::takes(types) || form(types).scaled) return false;
    return facts().needs_block_weights ? is_block(types.b) : form(types).type == types.b;
  }

  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const override {
    if (std::string why = MatrixFamily::device_obstacle(tile, types, device); !why.empty()) {
      return why;
    }
    const MatrixShape shape = fragment_for(tile, form(types).type, device);
    const bool suits = shape.m == shape.n && shape.m <= fragment_rows && shape.k <= 16 &&
                       shape.m * 4 % device.subgroup_size == 0;
    return suits ? "" : "needs square cooperative matrices with a row for every four lanes";
  }

  [[nodiscard]] std::string shape_obstacle(const Tile& /*tile*/,
                                           const Product& product) const override {
    const bool suits = product.b.layout == k_contiguous && product.b.aligned;
    return suits ? "" : "needs trans_b, and rows of B that are whole runs of 16 bytes";
  }

  [[nodiscard]] bool is_candidate(const Tile& tile, const Product& product) const override {
    return reads_experts_once(tile, product);
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& given) const override {
    const DType type = form(given.types()).type;
    Blocks runs = runs_of(given.b);
    const bool packs = tile.packs_a || !given.a.aligned;
    const DirectRows rows{
        .ROWS_ARE_PACKED = packs, .STORED_TYPE = given.a.type, .SHORT_ROWS = short_rows(tile)};
    Product product = packs ? with_rows_converted(draft, given, type, tile.k, runs) : given;
    product.a.type = type;
    Loop loop = matrix_loop(
        draft, is_block(given.b.type) ? "experts/block_direct" : "experts/direct", tile, type);
    loop.complete = [use_matrix_units = loop.complete, runs, rows](Dispatch& dispatch) {
      use_matrix_units(dispatch);
      write(runs, dispatch);
      write(rows, dispatch);
    };
    add_routed_tiles(draft, product, loop);
  }

 protected:
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const InputTypes& types,
                                           const MatrixShape& fragment) const override {
    const std::uint32_t lines = (tile.k / stretch - 1) * tile.m + std::max(tile.m, tile.part_m);
    const std::uint32_t rows = staged_along_k_bytes(lines, stretch, form(types));
    const std::uint32_t exchange = tile.parts() * tile.part_n * 32;
    return std::max(rows, patch_bytes(tile, fragment)) + chunk_bytes + exchange +
           code_book_bytes(types.b) + routes_bytes(tile);
  }
};

}  // namespace

const ProductFamily& routed_direct() {
  static const Direct family(
      {.name = "routed-direct",
       .description = "cooperative matrices, with the weights loaded straight into registers",
       .needs_experts = true},
      dense_tiles);
  return family;
}

const ProductFamily& routed_block_direct() {
  static const Direct family(
      {.name = "routed-block-direct",
       .description = "cooperative matrices, with the weights decoded in registers",
       .needs_block_weights = true,
       .needs_experts = true},
      block_tiles);
  return family;
}

}  // namespace onegpu::planning
