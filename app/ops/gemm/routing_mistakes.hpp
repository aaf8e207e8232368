// How kernels go wrong in routing rows to experts.
#pragma once

#include <optional>

#include "onegpu/gemm.hpp"
#include "ops/contraction.hpp"

namespace onegpu::app {

/// Names the fault if all wrong rows of the output were lost, or had another expert's weights.
/// `reference` is that of the inputs.
std::optional<Mistake> routing_mistake(const Contraction& operation, const GemmProblem& problem,
                                       const Arrays& inputs, const Array& output,
                                       Reference& reference, Tolerance tolerance);

}  // namespace onegpu::app
