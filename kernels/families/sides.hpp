// A product with few rows or few columns has a thin side and a wide one. The tiles of its families
// are written for few rows, and are turned for few columns.
#pragma once

#include <string>

#include "families/matrix_units.hpp"

namespace onegpu::planning {

inline bool has_thin_b(const Product& product) { return product.n() < product.m(); }

/// The tile, turned if the product has fewer columns than rows.
Tile oriented(const Tile& tile, const Product& product);

/// For a shader that includes gemm/sides.glsl.
Loop with_thin_side(Loop loop, bool thin_b);

/// What `thin` and `thin-split` share.
class ThinFamily : public MatrixFamily {
 public:
  using MatrixFamily::MatrixFamily;

  [[nodiscard]] std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                            const Capabilities& device) const override;
  [[nodiscard]] bool is_candidate(const Tile& tile, const Product& product) const override;
};

}  // namespace onegpu::planning
