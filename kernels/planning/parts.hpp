// Some of the rows and columns of a product of matrices, as a product of their own.
#pragma once

#include <cstdint>

#include "planning/product.hpp"

namespace onegpu::planning {

/// One of the view's steps, such as its ld, in bytes.
std::uint64_t step_bytes(const View& view, std::uint64_t step);

/// Whether part_of() can take the product. A packed operand can be cut only between tiles.
bool has_parts(const Product& product);

Product part_of(Product product, std::uint64_t row, std::uint64_t rows, std::uint64_t column,
                std::uint64_t columns);

}  // namespace onegpu::planning
