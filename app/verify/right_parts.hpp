// Where an output is right, for one whose wrong elements form no pattern.
#pragma once

#include <optional>

#include "arrays/tensor.hpp"
#include "verify/marks.hpp"

namespace onegpu::app {

/// The positions along one axis that have no wrong element, where all others have some.
std::optional<Pattern> right_positions(const Marks& marks, const Tensor& tensor, std::size_t axis);

/// Such positions, or else the first tile or the interior of the output.
std::optional<Pattern> right_part(const Marks& marks, const Tensor& tensor);

}  // namespace onegpu::app
