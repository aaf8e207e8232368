// Products on Hopper's wgmma, with B straight from memory into registers and A through shared
// memory. An operand is packed first only if it needs converting, or is not aligned.
#include "hopper/family.hpp"

namespace onegpu::planning {
namespace {

constexpr auto matrix_tiles = std::to_array<Tile>({
    {.m = 128, .n = 256, .k = 64},
    {.m = 96, .n = 256, .k = 64},
    {.m = 64, .n = 256, .k = 64},
    {.m = 128, .n = 128, .k = 64},
    {.m = 96, .n = 128, .k = 64},
});
constexpr auto split_tiles = std::to_array<Tile>({
    {.m = 96, .n = 256, .k = 32},
    {.m = 64, .n = 256, .k = 32},
});

/// The loop transposes 16-bit values only.
Packed readable(Draft& draft, const View& matrix, Form form) {
  const bool is_in_form = matrix.type == form.type && !form.scaled;
  if (is_in_form && matrix.aligned && (matrix.layout == k_contiguous || !is_integer(form.type))) {
    return {matrix};
  }
  form.order = Order::along_k;
  return as_planes(draft, matrix, form);
}

void add_product(Draft& draft, const Product& product, const Form& form, const Loop& loop) {
  const Product dense = with_dense_weights(draft, product, form);
  const Packed a = readable(draft, dense.a, form);
  const Packed b = readable(draft, dense.b, form);
  add_matrix_product(draft, dense, add_packing(draft, dense, a, b), loop);
}

class Matrix : public HopperFamily {
 public:
  Matrix()
      : HopperFamily({.name = "hopper-matrix",
                      .description = "PTX: Hopper's wgmma, with B read straight into registers"},
                     matrix_tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override {
    return single_product_form(types).has_value();
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const Form form = *single_product_form(product.types());
    add_product(draft, product, form, hopper_loop(draft, "matrix", tile, form.type));
  }

 protected:
  [[nodiscard]] double rate(const Tile& tile) const override { return 0.04 * tile.m * tile.n; }
};

class Split : public HopperFamily {
 public:
  Split()
      : HopperFamily({.name = "hopper-split",
                      .description = "PTX: each f32 as a high and a low f16, in three wgmma"},
                     split_tiles) {}

  [[nodiscard]] bool takes(const InputTypes& types) const override { return needs_split(types); }
  [[nodiscard]] bool is_candidate(const Tile& tile, const Product& product) const override {
    return HopperFamily::is_candidate(tile, product) && product.k() >= least_split_k;
  }
  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    add_product(draft, product, high_and_low, hopper_loop(draft, "split", tile, DType::f16));
  }

 protected:
  [[nodiscard]] double rate(const Tile& /*tile*/) const override { return 400; }
};

}  // namespace

const ProductFamily& hopper_matrix() {
  static const Matrix family;
  return family;
}

const ProductFamily& hopper_split() {
  static const Split family;
  return family;
}

}  // namespace onegpu::planning
