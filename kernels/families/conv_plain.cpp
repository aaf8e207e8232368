// The loop of `plain`, reading a convolution's tensors where they lie.
#include "families/families.hpp"
#include "families/plain.hpp"
#include "planning/windows.hpp"

namespace onegpu::planning {
namespace {

/// The loop's threads stand eight abreast, and each has at least four columns.
constexpr std::uint32_t fewest_columns = 32;

class ConvPlain : public PlainFamily {
 public:
  ConvPlain()
      : PlainFamily("implicit GEMM in ordinary f32 arithmetic, straight from the tensors",
                    {
                        {64, 128, 8, 8, 8, OVERLAPPED},
                        {64, 64, 16, 8, 4, OVERLAPPED},
                        {16, 64, 16, 4, 4, OVERLAPPED},
                    }) {}

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const bool turns = stores_along_filters(product) && tile.m >= fewest_columns;
    add_tiles(draft, turns ? turned(product) : product,
              plain_loop(draft, turns ? turned(tile) : tile, product));
  }
};

}  // namespace

const Family& conv_plain() {
  static const ConvPlain family;
  return family;
}

}  // namespace onegpu::planning
