// onegpu/resources.hpp, for any device that has pipelines.
#pragma once

#include "onegpu/resources.hpp"
#include "vulkan/pipelines.hpp"

namespace onegpu::trust {

Plan plan_without_spills(vk::Pipelines& pipelines, const Planner& planner, KernelOptions options);

}  // namespace onegpu::trust
