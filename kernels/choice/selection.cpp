#include "choice/selection.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "choice/profile.hpp"
#include "onegpu/error.hpp"

namespace onegpu::planning {
namespace {

std::string describe(const InputTypes& types) {
  const std::string a(name(types.a));
  return types.a == types.b ? a : a + " with " + std::string(name(types.b));
}

/// Why the variant cannot run the task on any device; empty if it can.
std::string problem_obstacle(const Variant& variant, const Task& task,
                             const KernelOptions& options) {
  const Family& family = *variant.family;
  if (options.mode == Mode::deterministic && !family.facts().deterministic) {
    return "is for fast mode only";
  }
  if (!options.matrix_units && family.facts().matrix_units) {
    return "uses tensor cores, which are switched off";
  }
  if (options.portable && !family.facts().portable) return "is not portable: it is not GLSL";
  if (!family.takes(task.types)) return "does not take " + describe(task.types);
  return task.shape_obstacle(variant);
}

std::string obstacle(const Variant& variant, const Task& task, const Capabilities& device,
                     const KernelOptions& options) {
  if (std::string why = problem_obstacle(variant, task, options); !why.empty()) return why;
  return variant.family->device_obstacle(variant.tile, task.types, device);
}

Draft draft_of(const Task& task, const Variant& variant, const Capabilities& device,
               const KernelOptions& options) {
  Draft draft(device, options, cost_of(variant, device),
              static_cast<std::uint32_t>(task.operands.size()));
  task.add_passes(draft, variant);
  draft.plan().variant = variant.name;
  return draft;
}

Draft forced(const Task& task, const Capabilities& device, const KernelOptions& options) {
  const auto row = std::ranges::find(task.table, options.variant, &Variant::name);
  if (row == task.table.end()) {
    throw InvalidArgument(
        "variant", "variant is " + options.variant + ", but this operation has none of that name");
  }
  if (const std::string why = obstacle(*row, task, device, options); !why.empty()) {
    throw Unsupported(options.variant + " " + why);
  }
  return draft_of(task, *row, device, options);
}

bool is_considered(const Variant& variant, const Task& task, const KernelOptions& options) {
  return !task.is_trivial && variant.family->takes(task.types) && task.is_candidate(variant) &&
         std::ranges::count(options.avoided, variant.name) == 0;
}

Draft fastest(const Task& task, const Capabilities& device, const KernelOptions& options) {
  std::optional<Draft> best;
  for (const Variant& variant : task.table) {
    if (!is_considered(variant, task, options) || has_failed(device, variant.profile_key) ||
        !obstacle(variant, task, device, options).empty()) {
      continue;
    }
    try {
      Draft draft = draft_of(task, variant, device, options);
      if (!best || draft.plan().estimated_cycles < best->plan().estimated_cycles) {
        best = std::move(draft);
      }
    } catch (const Unsupported&) {
      continue;
    }
  }
  if (best) return std::move(*best);
  // Something must run, even if all is avoided. The last row asks the least, so its refusal names
  // the limit that really binds.
  const Variant& last = task.table.back();
  if (has_failed(device, last.profile_key)) {
    throw Unsupported("no variant is left but " + last.name + ", which failed on this device");
  }
  return draft_of(task, last, device, options);
}

VariantInfo describe(const Variant& variant, std::span<const DType> types,
                     const Capabilities& device) {
  const FamilyFacts& facts = variant.family->facts();
  VariantInfo info{.name = variant.name,
                   .family = std::string(facts.name),
                   .description = std::string(facts.description),
                   .deterministic = facts.deterministic,
                   .matrix_units = facts.matrix_units,
                   .needs_block_weights = facts.needs_block_weights,
                   .needs_experts = facts.needs_experts,
                   .portable = facts.portable};
  std::vector<std::string> obstacles;
  for (const DType type : types) {
    const InputTypes inputs{type, facts.needs_block_weights ? DType::q4_0 : type};
    if (is_integer(inputs.a) != is_integer(inputs.b) || !variant.family->takes(inputs)) continue;
    info.dtypes.push_back(type);
    obstacles.push_back(variant.family->device_obstacle(variant.tile, inputs, device));
  }
  if (std::ranges::none_of(obstacles, &std::string::empty)) {
    info.unavailable_reason = obstacles.front();
  }
  return info;
}

}  // namespace

Plan select(const Task& task, const Capabilities& device, const KernelOptions& options) {
  Draft draft =
      options.variant.empty() ? fastest(task, device, options) : forced(task, device, options);
  Plan plan = std::move(draft.plan());
  plan.operands = task.operands;
  if (options.prepared) plan.operands.push_back({"prepared", 0, draft.prepared_bytes()});
  return plan;
}

std::vector<std::string> names_taking(const Task& task, const KernelOptions& options) {
  std::vector<std::string> names;
  for (const Variant& variant : task.table) {
    if (problem_obstacle(variant, task, options).empty()) names.push_back(variant.name);
  }
  return names;
}

std::vector<VariantInfo> describe(std::span<const Variant> table, std::span<const DType> types,
                                  const Capabilities& device) {
  std::vector<VariantInfo> infos;
  for (const Variant& variant : table) infos.push_back(describe(variant, types, device));
  return infos;
}

}  // namespace onegpu::planning
