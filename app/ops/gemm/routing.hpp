// The tensor `ids` of a routed product. docs/gemm.md describes the routings.
#pragma once

#include <cstdint>

#include "arrays/array.hpp"
#include "onegpu/gemm.hpp"

namespace onegpu::app {

/// No token has an expert twice. The key decides only which experts get the problem's shares of
/// the rows, so the work of a call is the same for every seed.
Array generate_ids(const GemmProblem& problem, Routing routing, std::uint64_t key);

/// Gives nearly every token an expert twice. As after any top-k, no expert gets over m rows.
void repeat_experts(const GemmProblem& problem, Array& ids);

/// How many experts get a row by the problem's own routing.
std::uint64_t experts_hit(const GemmProblem& problem);

}  // namespace onegpu::app
