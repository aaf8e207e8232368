#include "peaks/resources.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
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
  std::multimap<double, Kernel, std::greater<>> by_work;
  for (const Dispatch& dispatch : plan.dispatches) by_work.emplace(dispatch.flops, dispatch.kernel);
  std::vector<Kernel> kernels;
  for (const auto& [flops, kernel] : by_work) {
    if (std::ranges::count(kernels, kernel) == 0) kernels.push_back(kernel);
  }
  return kernels;
}

}  // namespace onegpu::app
