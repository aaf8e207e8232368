// What messages call the axes of a tensor, and positions along them.
#pragma once

#include <cstddef>
#include <string>

#include "arrays/tensor.hpp"

namespace onegpu::app {

/// In the plural, as in "rows".
std::string axis_word(const Tensor& tensor, std::size_t axis);

/// Of rising numbers, as in "0, 3..7". A long list ends in "...".
std::string listed(const Shape& positions);

/// As in "row 3" or "the rows 0, 3..7".
std::string positions_text(const std::string& axis_word, const Shape& positions);

/// As in "[2, 0..15]".
std::string box_text(const Shape& first, const Shape& last);

}  // namespace onegpu::app
