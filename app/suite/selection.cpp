#include "suite/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "files/claims.hpp"
#include "model/describe.hpp"
#include "model/operation.hpp"
#include "model/text.hpp"
#include "onegpu/error.hpp"
#include "ops/operation.hpp"
#include "suite/layer_uses.hpp"
#include "suite/limits.hpp"

namespace onegpu::app {
namespace {

bool can_run(const Case& the_case, const Capabilities& device) {
  try {
    plan_of(the_case, device);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::vector<std::string> variants_for(Case the_case, const Capabilities* device) {
  the_case.variant.clear();
  if (device == nullptr) {
    return std::visit(
        [&](const auto& problem) { return variants_taking(problem, the_case.kernel_options()); },
        operation_of(the_case.problem)->library_problem());
  }
  std::vector<std::string> names;
  for (const VariantInfo& variant : model_of(the_case.problem).variants(*device)) {
    the_case.variant = variant.name;
    if (can_run(the_case, *device)) names.push_back(variant.name);
  }
  return names;
}

bool has_all_variants(const Entry& entry) { return entry.the_case.variant == all_variants; }

std::vector<std::string> possible_ids(const Entry& entry) {
  if (!has_all_variants(entry)) return {entry_id(entry)};
  Case the_case = entry.the_case;
  std::vector<std::string> ids;
  for (const VariantInfo& variant : model_of(the_case.problem).variants({})) {
    the_case.variant = variant.name;
    ids.push_back(case_id(the_case));
  }
  return ids;
}

bool matches(const Case& the_case, std::string_view id, std::string_view glob) {
  constexpr std::string_view tag_prefix = "tag:";
  if (matches_glob(glob, id) || (!the_case.name.empty() && matches_glob(glob, the_case.name))) {
    return true;
  }
  return glob.starts_with(tag_prefix) && std::ranges::any_of(the_case.tags, [&](const auto& tag) {
           return matches_glob(glob.substr(tag_prefix.size()), tag);
         });
}

/// Leaves the entry only those of its uses that a glob selects. False if there is none.
bool keep_selected(Entry& entry, std::span<const std::string> globs) {
  const std::vector<std::string> ids = possible_ids(entry);
  const auto is_selected = [&](const Case& the_case) {
    return std::ranges::any_of(ids, [&](const std::string& id) {
      return std::ranges::any_of(globs, [&](auto& glob) { return matches(the_case, id, glob); });
    });
  };
  if (entry.the_case.uses.empty()) return is_selected(entry.the_case);
  std::vector<Case> uses = case_for_each_use(entry.the_case);
  std::erase_if(uses, std::not_fn(is_selected));
  if (uses.empty()) return is_selected(entry.the_case);
  entry.the_case = uses.front();
  for (const Case& use : std::span(uses).subspan(1)) absorb(entry.the_case, use);
  return true;
}

bool same_inputs(const Case& one, const Case& other) {
  return one.problem == other.problem && one.seed == other.seed && one.fill == other.fill &&
         one.inputs == other.inputs;
}

}  // namespace

Plan plan_of(const Case& the_case, const Capabilities& device) {
  return operation_of(the_case.problem)->plan(device, the_case.kernel_options());
}

bool expand_variants(Workload& workload, const Capabilities* device) {
  if (std::ranges::none_of(workload, has_all_variants)) return false;
  Workload expanded;
  for (Entry& entry : workload) {
    const std::size_t before = expanded.size();
    if (has_all_variants(entry)) {
      for (std::string& name : variants_for(entry.the_case, device)) {
        entry.the_case.variant = std::move(name);
        expanded.push_back(entry);
      }
      entry.the_case.variant.clear();  // If no variant can run it, its result says why.
    }
    if (expanded.size() == before) expanded.push_back(std::move(entry));
    if (expanded.size() > limits::cases) {
      throw InputError(
          fmt::format("all variants make more than the limit of {} cases", limits::cases));
    }
  }
  workload = std::move(expanded);
  return true;
}

void select_entries(Workload& workload, std::span<const std::string> globs) {
  if (globs.empty() || workload.empty()) return;
  const std::size_t total = workload.size();
  const std::string example = entry_id(workload.front());
  Workload selected;
  for (Entry& entry : workload) {
    if (keep_selected(entry, globs)) selected.push_back(std::move(entry));
  }
  workload = std::move(selected);
  if (workload.empty()) {
    throw InputError(fmt::format(
        "--select '{}' matches none of the {} cases; it must fit all of a name, or of an id such "
        "as {}",
        fmt::join(globs, "', '"), total, example));
  }
}

void separate_output_files(Workload& workload) {
  std::set<std::filesystem::path> outputs;
  std::map<std::filesystem::path, const Case*> input_folders;
  const auto spelled_alike = [](const std::string& path) {
    return (std::filesystem::absolute(path) / "").lexically_normal();
  };
  std::map<std::filesystem::path, std::size_t> error_maps;
  for (const Entry& entry : workload) {
    const Case& the_case = entry.the_case;
    if (!the_case.save.empty() && !outputs.insert(spelled_alike(the_case.save)).second) {
      throw InputError(fmt::format("several cases would save their output to {}; select one",
                                   shell_word(the_case.save)));
    }
    if (!the_case.save_inputs.empty() &&
        !same_inputs(
            the_case,
            *input_folders.emplace(spelled_alike(the_case.save_inputs), &the_case).first->second)) {
      throw InputError(fmt::format("several cases would save other inputs to {}; select one",
                                   shell_word(the_case.save_inputs)));
    }
    if (!the_case.error_map.empty()) ++error_maps[spelled_alike(the_case.error_map)];
  }
  for (std::size_t index = 0; index < workload.size(); ++index) {
    std::string& file = workload[index].the_case.error_map;
    if (file.empty() || error_maps[spelled_alike(file)] == 1) continue;
    std::filesystem::path path = file;
    file = path.replace_extension(std::to_string(index + 1) + path.extension().string()).string();
    refuse_link(file);
  }
}

}  // namespace onegpu::app
