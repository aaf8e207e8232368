#include "tune/tuner.hpp"

#include <fmt/format.h>

#include <set>

#include "model/describe.hpp"
#include "model/operation.hpp"
#include "onegpu/profile.hpp"
#include "onegpu/tuning.hpp"
#include "ops/operation.hpp"
#include "suite/selection.hpp"
#include "tune/contest.hpp"

namespace onegpu::app {
namespace {

constexpr std::uint32_t screening_samples = 3;

/// No winner goes unverified, whatever the suite says.
Case untouched(const Case& given) {
  return {.problem = given.problem,
          .mode = given.mode,
          .matrix_units = given.matrix_units,
          .portable = given.portable,
          .prepared = given.prepared,
          .verify = given.verify == Verify::off ? Verify::automatic : given.verify,
          .fill = given.fill,
          .seed = given.seed,
          .iterations = given.iterations,
          .cache = given.cache,
          .timeout = given.timeout,
          .name = given.name};
}

std::string key_of(const Case& the_case) {
  return tuning_key(operation_of(the_case.problem)->library_problem(), the_case.kernel_options());
}

/// Throws Unsupported if there are none.
std::vector<std::string> entrants_of(const Case& the_case, const Capabilities& device) {
  std::vector<std::string> entrants{plan_of(the_case, device).variant};
  Workload each{{the_case}};
  each.front().the_case.variant = all_variants;
  expand_variants(each, &device);
  for (const Entry& entry : each) {
    const std::string& variant = entry.the_case.variant;
    const std::string key = variant_key(the_case, variant);
    if (variant != entrants.front() && !has_failed(device, key)) entrants.push_back(variant);
  }
  return entrants;
}

std::string conditions_of(const Case& the_case) {
  return fmt::format("{} fill, seed {}, {} cache", name(the_case.fill), the_case.seed,
                     name(the_case.cache));
}

Case trial_case(Case the_case, const Step& step) {
  the_case.variant = step.variant;
  if (!step.final) {
    the_case.verify = Verify::sampled;
    the_case.iterations = screening_samples;
  }
  return the_case;
}

}  // namespace

std::vector<TuningTask> tuning_tasks(const Workload& workload, const Capabilities& device) {
  std::vector<TuningTask> tasks;
  std::set<std::string> keys;
  for (const Entry& entry : workload) {
    TuningTask task{untouched(entry.the_case),
                    entry.refusal ? entry_id(entry) : key_of(entry.the_case)};
    if (!keys.insert(task.key).second) continue;
    try {
      if (entry.refusal) throw Unsupported(entry.refusal->reason);
      task.entrants = entrants_of(task.the_case, device);
    } catch (const Unsupported& refusal) {
      task.refusal = refusal.what();
    }
    tasks.push_back(std::move(task));
  }
  return tasks;
}

void tune(std::span<const TuningTask> tasks, bool again, tuning::Section& section,
          const TuningHooks& hooks) {
  for (const TuningTask& task : tasks) {
    if (task.entrants.empty()) continue;
    tuning::Contest& contest = section.contests[task.key];
    if (again) contest.trials.clear();
    reopen(contest, task.entrants, conditions_of(task.the_case));
  }
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    const TuningTask& task = tasks[index];
    if (task.entrants.empty()) continue;
    tuning::Contest& contest = section.contests.at(task.key);
    while (const auto step = next_step(contest, task.entrants)) {
      record(contest, task.entrants, *step, hooks.run(index, trial_case(task.the_case, *step)));
      if (!hooks.go_on()) return;
    }
  }
}

}  // namespace onegpu::app
