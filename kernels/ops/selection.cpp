#include "ops/selection.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "onegpu/error.hpp"

namespace onegpu::ops {
namespace {

std::string obstacle(const Variant& variant, DType type, const Capabilities& device,
                     const KernelOptions& options) {
  if (options.mode == Mode::deterministic && !variant.is_deterministic()) {
    return "is for fast mode only";
  }
  if (!options.matrix_units && variant.uses_matrix_units()) {
    return "uses matrix units, which are switched off";
  }
  return variant.obstacle(device, type);
}

Draft draft_of(const Candidates& candidates, const Variant& variant, const Capabilities& device,
               const KernelOptions& options) {
  Draft draft(device, options);
  candidates.add_passes(draft, variant);
  draft.plan().variant = variant.name();
  return draft;
}

Plan forced(const Candidates& candidates, const Capabilities& device,
            const KernelOptions& options) {
  const auto row = std::ranges::find(candidates.table, options.variant, &Variant::name);
  if (row == candidates.table.end()) {
    throw InvalidArgument(
        "variant", "variant is " + options.variant + ", but this operation has none of that name");
  }
  if (const std::string why = obstacle(*row, candidates.type, device, options); !why.empty()) {
    throw Unsupported(options.variant + " " + why);
  }
  return std::move(draft_of(candidates, *row, device, options).plan());
}

}  // namespace

Plan select(const Candidates& candidates, const Capabilities& device,
            const KernelOptions& options) {
  if (!options.variant.empty()) return forced(candidates, device, options);
  std::optional<Draft> best;
  std::string last_refusal;
  for (const Variant& variant : candidates.table) {
    if (!variant.takes(candidates.type) || !candidates.suits(variant) ||
        std::ranges::count(options.avoided, variant.name()) != 0 ||
        !obstacle(variant, candidates.type, device, options).empty()) {
      continue;
    }
    try {
      Draft draft = draft_of(candidates, variant, device, options);
      if (!best || draft.cycles() < best->cycles()) best = std::move(draft);
    } catch (const Unsupported& refusal) {
      last_refusal = refusal.what();
    }
  }
  // The last row asks the least, so its refusal names the limit that really binds.
  if (!best) throw Unsupported(last_refusal);
  return std::move(best->plan());
}

std::vector<VariantInfo> describe(std::span<const Variant> table, const Capabilities& device) {
  std::vector<VariantInfo> infos;
  for (const Variant& variant : table) infos.push_back(variant.info(device));
  return infos;
}

}  // namespace onegpu::ops
