// Picks the variant of a filter.
#include "filter/planner.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "onegpu/error.hpp"

namespace onegpu {
namespace planning {
namespace {

Plan plan_with(const FilterVariant& variant, const Filter& filter, const Capabilities& device,
               const KernelOptions& options) {
  const VariantInfo info = variant.info(device);
  if (!info.unavailable_reason.empty()) {
    throw Unsupported(info.name + " " + info.unavailable_reason);
  }
  const std::uint64_t bytes = (filter.height - 1) * filter.pitch + filter.width * pixel_bytes;
  require_within("the size of the image, in bytes,", bytes, max_indexed_bytes);
  Draft draft(device, options);
  add_filter_passes(draft, filter, variant);
  draft.plan().variant = info.name;
  draft.plan().estimated_cycles = 0;
  draft.plan().operands = {{"image", 0, bytes}, {"result", 0, bytes, true}};
  return std::move(draft.plan());
}

Plan plan_filter(const FilterProblem& problem, const Capabilities& device,
                 const KernelOptions& options) {
  const std::span<const FilterVariant> table = filter_table();
  const Filter filter{resolve(problem), filter_factors(problem)};
  if (!options.variant.empty()) {
    const auto row = std::ranges::find(table, options.variant, &FilterVariant::name);
    if (row == table.end()) {
      throw InvalidArgument("variant", "variant is " + options.variant +
                                           ", but this operation has none of that name");
    }
    return plan_with(*row, filter, device, options);
  }
  for (const FilterVariant& variant : table.first(table.size() - 1)) {
    if (filter.radius >= variant.chosen_below.at(static_cast<std::size_t>(filter.pixel))) continue;
    if (variant.suits != nullptr && !variant.suits(filter)) continue;
    if (std::ranges::count(options.avoided, variant.name()) != 0) continue;
    try {
      return plan_with(variant, filter, device, options);
    } catch (const Unsupported&) {
      continue;
    }
  }
  // The last row asks the least, so its refusal names the limit that really binds.
  return plan_with(table.back(), filter, device, options);
}

}  // namespace
}  // namespace planning

Plan plan(const FilterProblem& problem, const Capabilities& device, const KernelOptions& options) {
  return planning::plan_filter(problem, device, options);
}

std::vector<VariantInfo> filter_variants(const Capabilities& device) {
  std::vector<VariantInfo> infos;
  for (const auto& variant : planning::filter_table()) infos.push_back(variant.info(device));
  return infos;
}

std::vector<std::string> variants_taking(const FilterProblem& problem,
                                         const KernelOptions& options) {
  // A filter's variant asks of a device only that its limits be high enough.
  constexpr auto unlimited = std::numeric_limits<std::uint32_t>::max();
  const Capabilities without_limits{.max_workgroup_invocations = unlimited,
                                    .max_shared_bytes = unlimited,
                                    .max_buffer_bytes = std::numeric_limits<std::uint64_t>::max(),
                                    .max_loop_steps = unlimited};
  const planning::Filter filter{resolve(problem), filter_factors(problem)};
  std::vector<std::string> names;
  for (const auto& variant : planning::filter_table()) {
    try {
      names.push_back(planning::plan_with(variant, filter, without_limits, options).variant);
    } catch (const Unsupported&) {
      continue;
    }
  }
  return names;
}

}  // namespace onegpu
