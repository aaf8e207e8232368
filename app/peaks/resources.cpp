#include "peaks/resources.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

#include "model/text.hpp"

namespace onegpu::app {
namespace {

// Those of NVIDIA's driver, RADV, AMD's own driver, and Intel's.
constexpr std::array<std::string_view, 3> register_names{"register count", "vgprs", "numusedvgprs"};
constexpr std::array<std::string_view, 4> spill_names{
    "local memory size", "scratch size", "scratchmemusageinbytes", "scratch memory size"};

std::optional<std::uint64_t> figure_named(std::span<const KernelStatistic> statistics,
                                          std::span<const std::string_view> names) {
  for (const KernelStatistic& statistic : statistics) {
    if (std::ranges::count(names, lower_case(statistic.name)) != 0) {
      return static_cast<std::uint64_t>(statistic.value);
    }
  }
  return {};
}

}  // namespace

Resources resources_from(std::span<const KernelStatistic> statistics) {
  return {figure_named(statistics, register_names), figure_named(statistics, spill_names)};
}

std::vector<Kernel> kernels_of(const Plan& plan) {
  std::vector<Dispatch> dispatches = plan.dispatches;
  std::ranges::stable_sort(dispatches, std::greater(), &Dispatch::flops);
  std::vector<Kernel> kernels;
  for (const Dispatch& dispatch : dispatches) {
    if (std::ranges::count(kernels, dispatch.kernel) == 0) kernels.push_back(dispatch.kernel);
  }
  return kernels;
}

}  // namespace onegpu::app
