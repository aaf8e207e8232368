// The classic mistakes of image filters.
#pragma once

#include <span>
#include <vector>

#include "ops/filter/stencil.hpp"

namespace onegpu::app {

/// The most specific first. The problem is resolved, and `right` is its stencil.
std::vector<Mistake> filter_mistakes(const FilterProblem& problem, const Stencil& right);

/// Those of a kernel whose taps all read the pixel itself. What its weights add up to is guessed,
/// as by FaultCatalogue::guessed_mistakes().
std::vector<Mistake> centre_only_mistakes(const FilterProblem& problem, const Stencil& right,
                                          const Arrays& inputs, const Block& block,
                                          std::span<const double> shortfalls);

/// The weights as users' shaders get them. After the last they start again, so that a loop with one
/// tap too many gives a result that can be recognised, where the guard zone would give NaN.
std::vector<float> shader_taps(const Stencil& stencil);

}  // namespace onegpu::app
