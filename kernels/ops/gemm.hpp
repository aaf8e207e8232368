// GEMM's planner, open to any table of variants.
#pragma once

#include <span>

#include "onegpu/gemm.hpp"
#include "ops/variant.hpp"

namespace onegpu::ops {

std::span<const Variant> gemm_table();

Plan plan_from(std::span<const Variant> table, const GemmProblem& problem,
               const Capabilities& device, const KernelOptions& options);

}  // namespace onegpu::ops
