#include "onegpu/resources.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <map>
#include <string_view>

namespace onegpu {
namespace {

struct Figure {
  std::string_view name;
  std::uint64_t scale = 1;  ///< From the driver's unit to ours.
};

constexpr std::array register_figures{
    Figure{"register count"},     // NVIDIA's driver
    Figure{"number of gprs"},     // NVK
    Figure{"vgprs"},              // RADV
    Figure{"numusedvgprs"},       // AMD's driver
    Figure{"gprs"},               // Honeykrisp, in 16-bit registers
    Figure{"registers used", 4},  // Turnip, in vectors
};

constexpr std::array spill_figures{
    Figure{"local memory size"},       // NVIDIA's driver
    Figure{"slm size"},                // NVK
    Figure{"scratch size"},            // RADV
    Figure{"scratchmemusageinbytes"},  // AMD's driver
    Figure{"scratch memory size"},     // Intel's
    Figure{"scratch"},                 // Honeykrisp
    Figure{"stp count", 4},            // Turnip, in words stored
};

std::optional<std::uint64_t> figure_among(std::span<const KernelStatistic> statistics,
                                          std::span<const Figure> figures) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  for (const KernelStatistic& statistic : statistics) {
    for (const auto& [name, scale] : figures) {
      if (std::ranges::equal(statistic.name, name, {}, lower)) {
        return static_cast<std::uint64_t>(statistic.value) * scale;
      }
    }
  }
  return {};
}

}  // namespace

Resources resources_from(std::span<const KernelStatistic> statistics) {
  return {figure_among(statistics, register_figures), figure_among(statistics, spill_figures)};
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

}  // namespace onegpu
