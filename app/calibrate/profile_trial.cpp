#include "calibrate/profile_trial.hpp"

#include <cmath>
#include <vector>

#include "calibrate/timed_problem.hpp"
#include "onegpu/detail/parallel.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app {
namespace {

struct Duel {
  TimedProblem problem;
  std::vector<Plan> plans;  ///< The challenger's and the holder's; none if they are the same.
};

std::vector<Duel> duels_of(const Capabilities& challenger, const Capabilities& holder,
                           std::span<const Case> cases) {
  std::vector<Duel> duels;
  for (const Case& the_case : cases) {
    try {
      TimedProblem problem = timed_problem(the_case);
      std::vector plans{problem.operation->plan(challenger, problem.options),
                        problem.operation->plan(holder, problem.options)};
      if (plans[0].estimated_cycles > longest_call_us * challenger.profile->cycles_per_us) continue;
      if (choice_of(plans[0]) == choice_of(plans[1])) plans.clear();
      duels.push_back({std::move(problem), std::move(plans)});
    } catch (const Unsupported&) {
      continue;
    }
  }
  return duels;
}

}  // namespace

ProfileTrial try_profile(const Capabilities& challenger, const Capabilities& holder,
                         std::span<const Case> cases, const PlanTimer& timer, Seconds budget) {
  using Clock = std::chrono::steady_clock;
  const auto go_on = [end = Clock::now() + budget] { return Clock::now() < end; };
  const std::vector<Duel> duels = duels_of(challenger, holder, cases);
  ProfileTrial trial;
  double logarithms = 0;
  for (std::size_t i = 0, compiled = 0; i < duels.size() && go_on(); ++i) {
    if (i == compiled) {
      std::vector<Plan> ahead;
      for (; compiled < duels.size() && ahead.size() < worker_count(); ++compiled) {
        ahead.insert(ahead.end(), duels[compiled].plans.begin(), duels[compiled].plans.end());
      }
      timer.compile(ahead, go_on);
    }
    const auto& [problem, plans] = duels[i];
    const std::vector<double> times =
        plans.empty() ? std::vector{1.0, 1.0} : timer.time(problem, plans);
    if (times.empty() || times[0] == 0 || times[1] == 0) continue;
    logarithms += std::log(times[0] / times[1]);
    trial.problems += 1;
    trial.time_ratio = std::exp(logarithms / static_cast<double>(trial.problems));
  }
  return trial;
}

bool challenger_wins(const ProfileTrial& trial, bool holder_was_measured) {
  if (holder_was_measured) return trial.problems >= 20 && trial.time_ratio <= 0.97;
  return trial.time_ratio <= 1.05;
}

}  // namespace onegpu::app
