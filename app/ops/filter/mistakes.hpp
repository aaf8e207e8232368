// The classic mistakes of image filters, and the places where they show.
#pragma once

#include <string>
#include <vector>

#include "ops/filter/stencil.hpp"

namespace onegpu::app {

struct MistakenStencil {
  std::string pattern, explanation;
  Stencil stencil;
};

/// The most specific first. The problem is resolved, and `right` is its stencil.
std::vector<MistakenStencil> mistaken_stencils(const FilterProblem& problem, const Stencil& right);

/// Their indices count pixels.
std::vector<Region> filter_regions(const FilterProblem& problem);

/// The weights as users' shaders get them. After the last they start again, so that a loop with one
/// tap too many gives a result that can be recognised, where the guard zone would give NaN.
std::vector<float> shader_taps(const Stencil& stencil);

}  // namespace onegpu::app
