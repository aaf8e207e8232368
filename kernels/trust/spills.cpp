#include "trust/spills.hpp"

#include <algorithm>
#include <utility>

#include "vulkan/context.hpp"

namespace onegpu {
namespace trust {
namespace {

/// A spill seldom costs this much, and the kernels that take any shape cost far more.
constexpr double tolerated_slowdown = 4;

std::uint64_t spilled_bytes(vk::Pipelines& pipelines, const Plan& plan) {
  std::uint64_t most = 0;
  for (const Kernel& kernel : kernels_of(plan)) {
    most = std::max(most, resources_from(pipelines.statistics(kernel)).spilled_bytes.value_or(0));
  }
  return most;
}

}  // namespace

Plan plan_without_spills(vk::Pipelines& pipelines, const Planner& planner, KernelOptions options) {
  Plan first = planner(options);
  const vk::Adapter& adapter = pipelines.gpu().adapter();
  if (!options.variant.empty() || adapter.info.capabilities.profile ||
      !adapter.reports_statistics) {
    return first;
  }
  Plan plan = first;
  while (spilled_bytes(pipelines, plan) != 0) {
    options.avoided.push_back(plan.variant);
    try {
      plan = planner(options);
    } catch (const Unsupported&) {
      return first;
    }
    if (std::ranges::count(options.avoided, plan.variant) != 0 ||
        plan.estimated_cycles > tolerated_slowdown * first.estimated_cycles) {
      return first;
    }
  }
  return plan;
}

}  // namespace trust

void compile(const Device& device, const Kernel& kernel) {
  vk::Access::context(device)->pipelines().get(kernel);
}

std::uint64_t spilled_bytes(const Device& device, const Plan& plan) {
  return trust::spilled_bytes(vk::Access::context(device)->pipelines(), plan);
}

Plan plan_without_spills(const Device& device, const Planner& planner, KernelOptions options) {
  return trust::plan_without_spills(vk::Access::context(device)->pipelines(), planner,
                                    std::move(options));
}

}  // namespace onegpu
