// A pass writes every window of a convolution out, and a GEMM follows.
#include "families/as_gemm.hpp"
#include "families/families.hpp"
#include "onegpu/detail/rounding.hpp"
#include "planning/packing.hpp"
#include "planning/windows.hpp"

namespace onegpu::planning {
namespace {

using enum Schedule;

constexpr auto plain_tiles = std::to_array<Tile>({
    {.m = 64, .n = 128, .k = 8, .part_m = 8, .part_n = 8, .schedule = overlapped},
});

constexpr auto matrix_tiles = std::to_array<Tile>({
    {.m = 64, .n = 128, .k = 32, .part_m = 64, .part_n = 32, .schedule = short_loop},
});

constexpr std::uint64_t taps_a_thread = 8;

class Im2col : public AsGemm {
 public:
  using AsGemm::AsGemm;

  /// Narrowing would take one more pass over all windows.
  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return gemm().takes({types.a, types.b});
  }
  [[nodiscard]] std::string shape_obstacle(const Tile& /*tile*/,
                                           const Product& product) const override {
    return makes_whole_planes(product) && is_matrix(product.a)
               ? ""
               : "needs NCHW outputs, and filters that are stored as a matrix";
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const View& windows = product.b;
    View matrix = windows;
    matrix.layout = rows_contiguous;
    matrix.repeats = 1;
    matrix.ld = round_up(windows.rows, 8);
    matrix.stride = windows.matrices > 1 ? matrix.ld * matrix.k : 0;
    const std::uint64_t bytes = bytes_of(matrix.type, matrix.ld * matrix.k);
    matrix.address = allocate_for(draft, windows, bytes);

    PackingPass pass = packing_interface(windows, matrix);
    pass.BLOCK_K = taps_a_thread;
    const std::uint64_t workgroups =
        divide_up(matrix.ld, packing_threads) * divide_up(matrix.k, taps_a_thread) * product.batch;
    draft.add({make_dispatch("packing/im2col", workgroups, draft.execution(packing_threads),
                             *product.windows, pass),
               draft.cost().streaming(2.0 * static_cast<double>(bytes * product.batch))});

    Product written_out = product;
    written_out.b = stored(matrix);
    gemm().add_passes(draft, tile, written_out);
  }
};

}  // namespace

const ProductFamily& conv_im2col_plain() {
  static const Im2col family("im2col-plain",
                             "writes every window out, then a GEMM in ordinary f32 arithmetic",
                             conv_plain(), plain_tiles);
  return family;
}

const ProductFamily& conv_im2col_matrix() {
  static const Im2col family("im2col-matrix",
                             "writes every window out, then a GEMM on cooperative matrices",
                             conv_matrix(), matrix_tiles);
  return family;
}

}  // namespace onegpu::planning
