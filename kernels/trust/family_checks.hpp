// onegpu/trust.hpp, for the command lists of a device.
#pragma once

#include <memory>

#include "onegpu/trust.hpp"
#include "vulkan/context.hpp"

namespace onegpu::trust {

using SharedContext = std::shared_ptr<vk::Context>;

Plan trusted_plan(const SharedContext& context, const GemmProblem& problem,
                  const KernelOptions& options);
Plan trusted_plan(const SharedContext& context, const ConvProblem& problem,
                  const KernelOptions& options);
Plan trusted_plan(const SharedContext& context, const FilterProblem& problem,
                  const KernelOptions& options);

}  // namespace onegpu::trust
