// Convolution's planner, open to any table of variants.
#pragma once

#include <cstdint>
#include <span>

#include "onegpu/conv.hpp"
#include "ops/draft.hpp"
#include "ops/variant.hpp"

namespace onegpu::ops {

enum ConvOperand : std::uint32_t { conv_x, conv_w, conv_y, conv_bias, conv_residual };

std::span<const Variant> conv_table();

/// Why the variant does not take a resolved problem of this geometry; empty if it does.
std::string_view geometry_obstacle(const ConvProblem& p, const Variant& variant);

/// Adds the passes for all images of a resolved problem at once. Throws Unsupported.
void add_conv_passes(Draft& draft, const ConvProblem& p, const Variant& variant);

Plan plan_from(std::span<const Variant> table, const ConvProblem& problem,
               const Capabilities& device, const KernelOptions& options);

}  // namespace onegpu::ops
