// The loop of `plain` for s8 and u8, where a term is a word of four elements. It uses the device's
// dot products if it has them. Sums are exact, so their order is free in both modes.
#include "families/families.hpp"
#include "families/plain.hpp"
#include "onegpu/detail/rounding.hpp"
#include "planning/packing.hpp"

namespace onegpu::planning {
namespace {

using enum Schedule;

constexpr auto tiles = std::to_array<Tile>({
    {.m = 128, .n = 128, .k = 32, .part_m = 8, .part_n = 8, .schedule = overlapped},
    {.m = 16, .n = 64, .k = 64, .part_m = 4, .part_n = 4, .schedule = overlapped},
});

constexpr std::uint32_t in_word = 4;

Tile in_words(Tile tile) {
  tile.k /= in_word;
  tile.part_k = tile.k;
  return tile;
}

/// The operand with the four elements of each word next to each other along k.
Packed with_whole_words(Draft& draft, const View& matrix) {
  if (matrix.layout == k_contiguous && matrix.aligned) return {matrix};
  return as_planes(draft, matrix, {matrix.type});
}

View as_words(View view) {
  view.type = DType::s32;
  view.k = divide_up(view.k, in_word);
  view.stride /= in_word;
  if (view.layout == k_contiguous) view.ld /= in_word;
  return view;
}

bool has_dot_products(const Capabilities& device) {
  return device.integer_dot && ONEGPU_MATRIX_KERNELS != 0;  // An old glslang does not know them.
}

class Integer : public ProductFamily {
 public:
  Integer()
      : ProductFamily(
            {.name = "integer",
             .description = "register tiles of exact integer sums, by dot products where the "
                            "device has them",
             .deterministic = true},
            tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override { return is_integer(types.a); }
  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& /*types*/,
                                            const Capabilities& device) const override {
    return unmet(plain_needs(in_words(tile)), device);
  }
  /// In words. Integer units are usually half as many as those for f32.
  [[nodiscard]] TileSpeed estimated_speed(const Tile& tile,
                                          const Capabilities& device) const override {
    TileSpeed speed = plain_speed(tile, device);
    speed.rate /= has_dot_products(device) ? 2 : 2 * in_word;
    return speed;
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Packed a = with_whole_words(draft, product.a);
    const Packed b = with_whole_words(draft, product.b);
    Product words = add_packing(draft, product, a, b);
    words.a = as_words(words.a);
    words.b = as_words(words.b);
    Loop loop = plain_loop(draft, in_words(tile), words);
    loop.shader = has_dot_products(draft.device()) ? "gemm/integer_dots" : "gemm/integer";
    loop.keeps_order = false;
    loop.complete = [&](Dispatch& dispatch) {
      write(IntegerTerms{product.a.type, product.b.type}, dispatch);
    };
    add_tiles(draft, words, loop);
  }
};

}  // namespace

const ProductFamily& gemm_integer() {
  static const Integer family;
  return family;
}

}  // namespace onegpu::planning
