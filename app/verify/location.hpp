// Names the part of an output in which its wrong elements lie.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ops/operation.hpp"
#include "verify/marks.hpp"

namespace onegpu::app {

/// The smallest box around the wrong elements, as in "[0, 16..31, 32..47]".
std::string bounding_box(const Marks& marks);

/// Nothing if they follow no rule, or are everywhere. `name` is the output's.
std::optional<Pattern> locate(const Marks& marks, const Tensor& tensor,
                              const std::vector<Region>& regions);

}  // namespace onegpu::app
