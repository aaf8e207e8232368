#include "survey/checks.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "model/describe.hpp"
#include "model/operation.hpp"
#include "suite/builtin.hpp"
#include "suite/loader.hpp"
#include "suite/selection.hpp"
#include "suite/suite_reader.hpp"

namespace onegpu::app {
namespace {

/// A hang must not take much of the budget, and no call here comes near this.
constexpr double timeout_seconds = 20;

/// Never a file of that name, as a command's FILE could be.
Workload builtin_workload(std::string_view suite) {
  Loader loader;
  InputFile file(open_builtin_suite(suite).value());
  loader.load(file, [](InputFile& opened, Loader& self) { read_yaml(opened, self); });
  Workload workload = loader.take();
  merge_repeats(workload);
  return workload;
}

/// It goes through the checks several times, and takes those that are new in the given respects.
CaseQueue by_novelty(const Workload& checks) {
  enum Respect { family, variant, family_on_problem };
  const std::vector<std::vector<Respect>> rounds{
      {family}, {variant, family_on_problem}, {variant}, {family_on_problem}, {}};
  std::vector<std::pair<Case, std::array<std::string, 3>>> left;
  for (const Entry& entry : checks) {
    Case problem = entry.the_case;
    const std::string key = variant_key(problem, std::exchange(problem.variant, ""));
    left.push_back({entry.the_case, {family_key(key), key, family_key(key) + case_id(problem)}});
  }
  CaseQueue ordered;
  std::array<std::set<std::string>, 3> seen;
  for (const std::vector<Respect>& round : rounds) {
    for (const auto& [check, keys] : std::exchange(left, {})) {
      const auto is_seen = [&seen, &keys = keys](Respect it) {
        return seen[it].contains(keys[it]);
      };
      if (std::ranges::any_of(round, is_seen)) {
        left.emplace_back(check, keys);
        continue;
      }
      for (std::size_t respect = 0; respect < seen.size(); ++respect) {
        seen[respect].insert(keys[respect]);
      }
      ordered.push_back(check);
    }
  }
  return ordered;
}

CaseQueue every_variant(Workload problems, const Capabilities& device) {
  for (Entry& entry : problems) {
    entry.the_case.variant = all_variants;
    entry.the_case.iterations = 1;
  }
  expand_variants(problems, &device);
  std::erase_if(problems, [](const Entry& entry) { return entry.the_case.variant.empty(); });
  return by_novelty(problems);
}

void split_calibration(SurveyCases& cases) {
  // The first ones are all that a slow device gets to. An odd step takes each type in turn.
  constexpr std::size_t always_fitted = 8;
  constexpr std::size_t step = 5;
  std::set<std::string> ids;
  for (Entry& entry : builtin_workload("calibration")) {
    entry.the_case.variant.clear();
    if (!ids.insert(case_id(entry.the_case)).second) continue;
    const std::size_t index = ids.size();
    const bool is_held_out = index > always_fitted && index % step == 0;
    (is_held_out ? cases.held_out : cases.calibration).push_back(entry.the_case);
  }
  std::ranges::shuffle(cases.held_out, std::minstd_rand());
}

}  // namespace

SurveyCases survey_cases(const Capabilities& device) {
  SurveyCases cases;
  Workload for_variants;
  std::map<std::string, int> sizes_of_name;
  std::multimap<int, Case> by_size;
  for (Entry& entry : builtin_workload("survey")) {
    Case& the_case = entry.the_case;
    the_case.timeout = timeout_seconds;
    if (std::ranges::count(the_case.tags, "variants") != 0) {
      for_variants.push_back(entry);
    } else if (std::ranges::count(the_case.tags, "speed") != 0) {
      by_size.emplace(sizes_of_name[the_case.name]++, the_case);
    } else {
      cases.defaults.push_back(the_case);
    }
  }
  for (const auto& [size, the_case] : by_size) cases.speeds.push_back(the_case);
  cases.checks = every_variant(std::move(for_variants), device);
  split_calibration(cases);
  return cases;
}

std::string family_key(const std::string& key) {
  static const std::map<std::string, std::string> families = [] {
    std::map<std::string, std::string> all;
    for (const OperationModel& model : operation_models()) {
      for (const VariantInfo& info : model.variants({})) {
        all[variant_key(model.name, info.name)] = variant_key(model.name, info.family);
      }
    }
    return all;
  }();
  const auto found = families.find(key);
  return found == families.end() ? "" : found->second;
}

}  // namespace onegpu::app
