// Attention's CPU reference, on blocks of the output.
#pragma once

#include <memory>

#include "ops/attention/formula.hpp"

namespace onegpu::app::attention {

/// The output as planes of matrices, such that neighbouring rows share their K and V.
Extent extent_of(const AttentionProblem& p);

std::unique_ptr<Reference> make_reference(const AttentionProblem& p, const Arrays& inputs);

}  // namespace onegpu::app::attention
