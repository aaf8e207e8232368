// A convolution as products of views.
#pragma once

#include <optional>
#include <vector>

#include "conv/convolution.hpp"

namespace onegpu::planning {

struct Products {
  /// Each makes outputs of its own. Only a strided scatter has other than one, and then the first
  /// has the most terms.
  std::vector<Product> phases;
  /// If some outputs belong to no phase: a product of no terms for all outputs, to be stored first.
  std::optional<Product> background;
};

Products products_of(const Convolution& convolution);

}  // namespace onegpu::planning
