// The loop of `plain`, reading a convolution's tensors where they lie.
#include "families/families.hpp"
#include "families/plain.hpp"
#include "planning/windows.hpp"

namespace onegpu::planning {
namespace {

/// The loop's threads stand eight abreast, and each has at least four columns.
constexpr std::uint32_t fewest_columns = 32;

class ConvPlain : public Family {
 public:
  ConvPlain()
      : Family(
            {.name = "plain",
             .description = "implicit GEMM in ordinary f32 arithmetic, straight from the tensors",
             .deterministic = true},
            {
                {128, 128, 8, 8, 8, OVERLAPPED},
                {64, 128, 8, 8, 8, OVERLAPPED},
                {64, 64, 16, 8, 4, OVERLAPPED},
                {16, 64, 16, 4, 4, OVERLAPPED},
            }) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return has_real_values(types);
  }
  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& /*types*/,
                                            const Capabilities& device) const override {
    return unmet(plain_needs(tile), device);
  }
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const override {
    return plain_speed(tile, device);
  }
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
