// The winners that `onegpu-bench tune` found. Link onegpu::tuning for this header.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "onegpu/capabilities.hpp"
#include "onegpu/conv.hpp"
#include "onegpu/error.hpp"
#include "onegpu/filter.hpp"
#include "onegpu/gemm.hpp"
#include "onegpu/plan.hpp"

namespace onegpu {

/// What a tuning file calls the problem. Those that differ in nothing that decides their speed,
/// such as the value of alpha, share a key. Throws InvalidArgument.
std::string tuning_key(const GemmProblem& problem, const KernelOptions& options = {});
std::string tuning_key(const ConvProblem& problem, const KernelOptions& options = {});
std::string tuning_key(const FilterProblem& problem, const KernelOptions& options = {});

struct TunedOptions {
  KernelOptions options;  ///< With the winner as their variant, if there is one that can run.
  std::string note;       ///< Why a winner was passed over; else empty.
};

class Tuning {
 public:
  /// Takes the winners of exactly this device and driver, of which the file may have none.
  /// Throws InvalidArgument if it cannot be read, is no tuning file, or is of a newer format.
  Tuning(const std::filesystem::path& file, const DeviceInfo& device);

  [[nodiscard]] std::size_t winners() const { return winners_.size(); }

  /// A variant that `options` force stays. Throws InvalidArgument for an invalid problem.
  template <typename Problem>
  [[nodiscard]] TunedOptions choose(const Problem& problem,
                                    const KernelOptions& options = {}) const {
    return choose(tuning_key(problem, options), options,
                  [&](const KernelOptions& tried) { return plan(problem, device_, tried); });
  }

 private:
  [[nodiscard]] TunedOptions choose(const std::string& key, const KernelOptions& options,
                                    const std::function<Plan(const KernelOptions&)>& planner) const;

  Capabilities device_;
  std::map<std::string, std::string> winners_;
};

}  // namespace onegpu
