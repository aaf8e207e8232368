// The mistakes of a convolution that leaves out a field of its geometry, or gets one wrong.
#pragma once

#include <vector>

#include "ops/conv/geometry.hpp"
#include "ops/fault_catalogue.hpp"

namespace onegpu::app {

/// `written` is one of the geometry's three tensors.
std::vector<Mistake> geometry_mistakes(const ConvProblem& problem, const Geometry& geometry,
                                       const Images& written);

}  // namespace onegpu::app
