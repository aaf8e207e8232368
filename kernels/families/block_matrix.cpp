// Block-quantised weights by few rows, on matrix units. Each lane decodes its weights in registers
// and rounds them to A's type; subgroups that share k out add their sums up at the end.
#include "families/families.hpp"
#include "families/matrix_units.hpp"

namespace onegpu::planning {
namespace {

/// Four lanes share a row, and each takes a run of 32 weights.
constexpr std::uint32_t step = 128;

class BlockMatrix : public DecodingFamily {
 public:
  BlockMatrix()
      : DecodingFamily("block-matrix",
                       "few rows: cooperative matrices, with the weights decoded in registers",
                       {
                           {8, 16, 512, 16, 16, OVERLAPPED, step},
                           {8, 16, 1024, 16, 16, OVERLAPPED, step},
                           {8, 32, 512, 16, 32, OVERLAPPED, step},
                           {8, 32, 1024, 16, 32, OVERLAPPED, step},
                           {16, 16, 512, 16, 16, OVERLAPPED, step},
                           {16, 32, 512, 16, 32, OVERLAPPED, step},
                           {16, 32, 1024, 16, 32, SIMPLE, step},
                           {32, 32, 512, 32, 32, SIMPLE, step},
                           {64, 32, 256, 64, 32, SIMPLE, step},
                           {64, 64, 512, 64, 32, SIMPLE, step},
                           {64, 112, 256, 64, 16, SIMPLE, step},
                           {64, 128, 256, 64, 32, SIMPLE, step},
                       }) {}

  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const override {
    if (std::string why = MatrixFamily::device_obstacle(tile, types, device); !why.empty()) {
      return why;
    }
    const MatrixShape shape = fragment_for(tile, form(types).type, device);
    const bool suits =
        shape.m == shape.n && shape.k <= 32 && shape.m * 4 % device.subgroup_size == 0;
    return suits ? "" : "needs square cooperative matrices with a row for every four lanes";
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Form operands = form(product.types());
    const Packed a = in_form(draft, along_k(product.a), operands);
    Loop loop = matrix_loop(draft, "gemm/block_matrix", tile, operands.type);
    loop.placing = Placing::known_rows;
    add_tiles(draft, add_packing(draft, product, a, {product.b}), loop);
  }

 protected:
  [[nodiscard]] std::uint32_t shared_bytes(const Tile& tile, const Form& /*form*/,
                                           const MatrixShape& fragment) const override {
    const std::uint32_t exchange = tile.parts() * fragment.m * fragment.k * 2 + 16;
    return patch_bytes(tile, fragment) + exchange + level_table_bytes;
  }
};

}  // namespace

const Family& gemm_block_matrix() {
  static const BlockMatrix family;
  return family;
}

}  // namespace onegpu::planning
