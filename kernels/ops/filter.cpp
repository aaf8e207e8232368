// Picks the variant of a filter.
#include "ops/filter.hpp"

#include <algorithm>
#include <utility>

#include "onegpu/error.hpp"

namespace onegpu {
namespace ops {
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
  draft.plan().operands = {{"image", 0, bytes}, {"result", 0, bytes, true}};
  return std::move(draft.plan());
}

}  // namespace

Plan plan_from(std::span<const FilterVariant> table, const FilterProblem& problem,
               const Capabilities& device, const KernelOptions& options) {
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
    try {
      return plan_with(variant, filter, device, options);
    } catch (const Unsupported&) {
      continue;
    }
  }
  // The last row asks the least, so its refusal names the limit that really binds.
  return plan_with(table.back(), filter, device, options);
}

}  // namespace ops

Plan plan(const FilterProblem& problem, const Capabilities& device, const KernelOptions& options) {
  return ops::plan_from(ops::filter_table(), problem, device, options);
}

std::vector<VariantInfo> filter_variants(const Capabilities& device) {
  std::vector<VariantInfo> infos;
  for (const auto& variant : ops::filter_table()) infos.push_back(variant.info(device));
  return infos;
}

std::vector<std::string> variants_taking(const FilterProblem& problem,
                                         const KernelOptions& options) {
  const Capabilities ample{1024,  65535,
                           49152, std::uint64_t{1} << 40,
                           32,    0,
                           8192,  true,
                           true,  true,
                           true,  true,
                           true,  {{DType::f16, 16, 16, 16}, {DType::bf16, 16, 16, 16}}};
  std::vector<std::string> names;
  for (const VariantInfo& variant : filter_variants(ample)) {
    KernelOptions forced = options;
    forced.variant = variant.name;
    try {
      names.push_back(plan(problem, ample, forced).variant);
    } catch (const Unsupported&) {
      continue;
    }
  }
  return names;
}

}  // namespace onegpu
