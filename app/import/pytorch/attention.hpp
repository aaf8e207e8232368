// scaled_dot_product_attention and its back ends.
#pragma once

#include "import/pytorch/call.hpp"

namespace onegpu::app::pytorch {

/// Throws CannotRun and InputError.
void translate_attention(const OperatorCall& call, ImportedRow& row);

}  // namespace onegpu::app::pytorch
