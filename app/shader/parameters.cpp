#include "shader/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "model/text.hpp"
#include "shader/expression.hpp"
#include "shader/launch_planner.hpp"
#include "suite/limits.hpp"

namespace onegpu::app {
namespace {

using Names = std::set<std::string, std::less<>>;

std::vector<Parameter> parameters_of(const Manifest& manifest, const Case& the_case) {
  std::vector<Parameter> all = manifest.parameters;
  for (const auto& [name, list] : the_case.defines) {
    const auto known = std::ranges::find(all, name, [](const Parameter& p) { return p.name.text; });
    Parameter& parameter = known == all.end() ? all.emplace_back(Parameter{{name}}) : *known;
    check_parameter_name(parameter.name);
    parameter.values = split_list({list});
  }
  return all;
}

/// A CUDA or OpenCL kernel's arguments have buffers among their values.
bool belongs_to_buffer(const Manifest& manifest, const std::string& name) {
  const auto is_scratch = [&](const auto& scratch) { return scratch.first.text == name; };
  return manifest.api != Api::vulkan &&
         (is_tensor_of_some_problem(name) || std::ranges::any_of(manifest.scratch, is_scratch) ||
          std::ranges::count(buffer_functions, name) > 0);
}

std::vector<Word> unknown_names(const Manifest& manifest, const Names& known) {
  std::vector<Word> unknown;
  for (const Word& expression : manifest.expressions) {
    for (std::string& name : names_in(expression.text)) {
      if (known.contains(name) || belongs_to_buffer(manifest, name)) continue;
      unknown.push_back({std::move(name), expression.place});
    }
  }
  return unknown;
}

}  // namespace

bool is_for_operation(const Manifest& manifest, const Case& the_case) {
  const std::vector<Parameter> parameters = parameters_of(manifest, the_case);
  const auto names_with_parameters = [&](const OperationModel& operation) {
    Names names = names_for(operation);
    for (const Parameter& parameter : parameters) names.insert(parameter.name.text);
    return names;
  };
  const auto mistakes = [&](const OperationModel& operation) {
    return unknown_names(manifest, names_with_parameters(operation)).size();
  };
  const OperationModel& own = model_of(the_case.problem);
  if (mistakes(own) == 0) return true;
  const OperationModel& nearest = *std::ranges::min_element(operation_models(), {}, mistakes);
  if (mistakes(nearest) == 0) return false;
  const Names known = names_with_parameters(mistakes(nearest) < mistakes(own) ? nearest : own);
  const Word first = unknown_names(manifest, known).front();
  fail(first.place,
       unknown_word("name", first.text, std::vector<std::string_view>(known.begin(), known.end())));
}

std::vector<Defines> combinations(const Manifest& manifest, const Case& the_case) {
  std::vector<Defines> all(1);
  const Names reserved = names_for(model_of(the_case.problem));
  for (const auto& [name, values] : parameters_of(manifest, the_case)) {
    if (manifest.file && reserved.contains(name.text)) {
      fail(name.place,
           fmt::format("the parameter {} has the name of a field, choice or function", name.text));
    }
    if (all.size() * values.size() > limits::cases) {
      fail(name.place,
           fmt::format("{} makes more than the limit of {} cases", name.text, limits::cases));
    }
    std::vector<Defines> longer;
    for (const Defines& earlier : all) {
      Scope scope(the_case.problem);
      for (const auto& [other, text] : earlier) scope.define(other, text);
      for (const Word& value : values) {
        if (value.text.empty()) fail(value.place, name.text + " has an empty value");
        longer.emplace_back(earlier)[name.text] = scope.macro_text(value);
      }
    }
    all = std::move(longer);
  }
  return all;
}

void expand_parameters(Workload& workload) {
  const auto has_shader = [](const Entry& entry) {
    return entry.the_case.by<GuestShader>() != nullptr;
  };
  if (std::ranges::none_of(workload, has_shader)) {
    if (std::ranges::all_of(workload, [](const Entry& e) { return e.the_case.defines.empty(); }))
      return;
    throw InputError("--define sets a parameter of a shader, but there is no --shader");
  }
  std::map<std::string, Manifest> manifests;
  Workload expanded;
  for (Entry& entry : workload) {
    Case& the_case = entry.the_case;
    std::vector<Defines> all(1);
    if (const auto* shader = the_case.by<GuestShader>()) {
      if (!manifests.contains(shader->path)) manifests[shader->path] = manifest_of(shader->path);
      const Manifest& manifest = manifests.at(shader->path);
      if (is_for_operation(manifest, the_case)) all = combinations(manifest, the_case);
    }
    std::set<Defines> seen;
    for (Defines& defines : all) {
      the_case.defines = std::move(defines);
      if (seen.insert(the_case.defines).second) expanded.push_back(entry);
    }
    if (expanded.size() > limits::cases) {
      throw InputError(
          fmt::format("the parameters make more than the limit of {} cases", limits::cases));
    }
  }
  workload = std::move(expanded);
}

}  // namespace onegpu::app
