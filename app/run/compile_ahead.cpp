#include "run/compile_ahead.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <vector>

#include "onegpu/detail/parallel.hpp"
#include "onegpu/resources.hpp"
#include "ops/operation.hpp"
#include "platform/user_folders.hpp"

namespace onegpu::app {

std::string usual_pipeline_folder() {
  if (const char* chosen = std::getenv("ONEGPU_PIPELINES")) return chosen;
  const auto cache = user_cache_folder();
  return cache ? (*cache / "pipelines").string() : "";
}

std::size_t cases_compiled_together() { return std::size_t{4} * worker_count(); }

std::size_t compile_ahead(const Device& device, std::span<const Plan> plans,
                          const std::function<bool()>& go_on) {
  struct Job {
    const Kernel* kernel;
    std::size_t first_plan;  ///< That needs it.
    bool tried = false;
  };
  std::set<Kernel> seen;
  std::vector<Job> jobs;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    for (const auto* dispatches : {&plans[i].preparation, &plans[i].dispatches}) {
      for (const Dispatch& dispatch : *dispatches) {
        if (seen.insert(dispatch.kernel).second) jobs.push_back({&dispatch.kernel, i});
      }
    }
  }
  parallel_for(jobs.size(), [&](std::uint64_t i, unsigned /*worker*/) {
    jobs[i].tried = go_on();
    try {
      if (jobs[i].tried) compile(device, *jobs[i].kernel);
    } catch (const Error&) {
      return;
    }
  });
  const auto left = std::ranges::find(jobs, false, &Job::tried);
  return left == jobs.end() ? plans.size() : left->first_plan;
}

void compile_ahead(const Device& device, std::span<const Case> cases) {
  std::vector<Plan> plans;
  for (const Case& the_case : cases) {
    try {
      plans.push_back(
          operation_of(the_case.problem)->plan(device.capabilities(), the_case.kernel_options()));
    } catch (const Error&) {
      continue;
    }
  }
  compile_ahead(device, plans, [] { return true; });
}

}  // namespace onegpu::app
