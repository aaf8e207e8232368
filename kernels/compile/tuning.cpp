#include "onegpu/tuning.hpp"

#include <algorithm>

#include "onegpu/operations.hpp"
#include "onegpu/profile.hpp"

namespace onegpu {

TunedOptions Tuning::choose(const Problem& problem, const KernelOptions& options,
                            const Capabilities& device) const {
  const auto winner = winners_.find(tuning_key(problem, options));
  if (!options.variant.empty() || winner == winners_.end()) return {options};
  KernelOptions tuned = options;
  tuned.variant = winner->second;
  const std::string passed_over = "the tuned variant " + tuned.variant + " was passed over: ";
  if (std::ranges::count(options.avoided, tuned.variant) != 0) {
    return {options, passed_over + "it is avoided"};
  }
  if (has_failed(device, std::string(operation_info(problem).name) + "/" + tuned.variant)) {
    return {options, passed_over + "it failed on this device"};
  }
  // The planner holds a winner to the mode like any forced variant, so no file can change the
  // deterministic bits.
  try {
    plan(problem, device, tuned);
  } catch (const InvalidArgument&) {
    return {options,
            passed_over + "it is stale, since this release has none of that name; tune again"};
  } catch (const Unsupported& refusal) {
    return {options, passed_over + refusal.what()};
  }
  return {tuned};
}

}  // namespace onegpu
