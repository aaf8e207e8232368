#include "calibrate/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "calibrate/fit.hpp"
#include "model/describe.hpp"
#include "onegpu/detail/parallel.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t first_batch = 8;
constexpr std::size_t plans_a_core = 12;  ///< That are compiled at a time.

/// A plan is timed if its estimate is within so many times the best.
constexpr double contending = 1.5;
constexpr double close_call = 1.15;
/// The estimates of a variant with fewer times than this say little, so it gets more chances.
constexpr int enough_times = 4;
constexpr double contending_if_unknown = 10;
/// So many of a problem's best variants are also timed with half and with twice their slices.
constexpr std::size_t resliced_variants = 1;

/// Of the budget: what a fit, or the timing of what is compiled, gets even if it starts late.
constexpr double least_share = 0.04;

bool has_no_times(const TimedProblem& problem) { return problem.times.empty(); }

/// The plans that the default choice weighs, the best first.
std::vector<Plan> ranked_plans(const TimedProblem& problem, const Capabilities& device) {
  std::vector<Plan> plans;
  KernelOptions options = problem.options;
  try {
    for (;;) {
      Plan plan = problem.operation->plan(device, options);
      if (std::ranges::count(options.avoided, plan.variant) != 0) {
        return plans;
      }
      options.avoided.push_back(plan.variant);
      plans.push_back(std::move(plan));
    }
  } catch (const Unsupported&) {
    return plans;
  }
}

void add_other_slicings(const TimedProblem& problem, const Capabilities& device,
                        std::vector<Plan>& ranked) {
  for (std::size_t i = 0, count = std::min(resliced_variants, ranked.size()); i < count; ++i) {
    const Choice usual = choice_of(ranked[i]);
    for (const std::uint32_t slices : {usual.slices / 2, usual.slices * 2}) {
      try {
        Plan plan = problem.plan({usual.variant, slices}, device);
        if (plan.slices == slices) ranked.push_back(std::move(plan));
      } catch (const Unsupported&) {
        continue;
      }
    }
  }
}

/// The device with the profile that the fit starts from. A built-in one is the better start, though
/// it may lack new variants.
Capabilities with_first_profile(const Timings& known) {
  Capabilities device = known.capabilities;
  Profile start = estimated_profile(device);
  if (const auto builtin = builtin_profile(known.device)) {
    Profile estimated = std::exchange(start, *builtin);
    std::erase_if(start.tiles, [&](auto& tile) { return !estimated.tiles.contains(tile.first); });
    start.tiles.merge(estimated.tiles);
    start.compute_units = estimated.compute_units;
  }
  start.device = known.device;
  if (device.profile) start.failed = device.profile->failed;
  device.profile = std::make_shared<Profile>(std::move(start));
  return device;
}

class Calibrator {
 public:
  Calibrator(const Timings& known, std::span<const Case> cases, Seconds budget)
      : known_(known),
        device_(with_first_profile(known)),
        expected_{*device_.profile, builtin_profile(known.device) != nullptr},
        budget_(budget) {
    std::set<std::string> ids;
    for (Case the_case : cases) {
      the_case.variant.clear();
      if (!ids.insert(case_id(the_case)).second) continue;
      problems_.push_back(timed_problem(the_case));
      take_known_times(problems_.back());
    }
  }

  /// Each step may go on until a share of the budget is spent.
  void measure_and_fit(const PlanTimer& timer) {
    fit(FitAim::times, 0.1);
    let_kinds_take_turns();
    // What one batch teaches spares the next, larger one its hopeless variants.
    std::size_t done = 0;
    for (std::size_t size = first_batch; done < problems_.size() && before(0.8); size *= 2) {
      size = std::min(size, problems_.size() - done);
      done += time_contenders(timer, std::span(problems_).subspan(done, size), contending, 0.8);
      fit(FitAim::times, 0.83);
    }
    // A fitted profile may prefer plans that were not timed.
    for (const double share : {0.9, 0.96}) {
      fit(FitAim::choices, share - 0.04);
      time_contenders(timer, std::span(problems_).first(done), close_call, share);
    }
    fit(FitAim::choices, 1);
  }

  void fit_alone() {
    fit(FitAim::times, 0.5);
    fit(FitAim::choices, 1);
  }

  [[nodiscard]] Calibration result() const {
    Calibration result{*device_.profile, known_};
    double logarithms = 0;
    for (const TimedProblem& problem : problems_) {
      if (problem.times.empty()) continue;
      ChoiceTimes& times = result.timings.cases[problem.id] = problem.times;
      for (auto& [choice, time] : times) {
        time.estimated_us =
            problem.plan(choice, device_).estimated_cycles / result.profile.cycles_per_us;
      }
      const double ratio =
          least(times, &ChoiceTime::estimated_us).us / least(times, &ChoiceTime::us).us;
      result.problems += 1;
      result.plans += times.size();
      logarithms += std::log(ratio);
      if (ratio > result.worst_ratio) {
        result.worst_ratio = ratio;
        result.worst_case = problem.id;
      }
    }
    if (result.problems > 0) {
      result.mean_ratio = std::exp(logarithms / static_cast<double>(result.problems));
    }
    return result;
  }

 private:
  static ChoiceTime least(const ChoiceTimes& times, double ChoiceTime::*figure) {
    const auto figure_of = [&](const auto& entry) { return entry.second.*figure; };
    return std::ranges::min_element(times, {}, figure_of)->second;
  }

  [[nodiscard]] double spent() const { return (Clock::now() - start_) / budget_; }
  [[nodiscard]] bool before(double share) const { return spent() < share; }

  void fit(FitAim aim, double share) {
    share = std::max(share, spent() + least_share);
    device_.profile = std::make_shared<Profile>(
        fit_profile(expected_, device_, problems_, aim, [&] { return before(share); }));
  }

  /// Those of plans that this build still makes.
  void take_known_times(TimedProblem& problem) {
    const auto known = known_.cases.find(problem.id);
    if (known == known_.cases.end()) return;
    for (const auto& [choice, time] : known->second) {
      try {
        if (choice_of(problem.plan(choice, device_)) != choice) continue;
        problem.times[choice] = time;
        ++times_of_tile_[problem.tile_key(choice.variant)];
      } catch (const Error&) {
        continue;
      }
    }
  }

  /// After the first batch, problems with different default variants come in turn. So a budget that
  /// ends early has still met every kind of kernel.
  void let_kinds_take_turns() {
    std::map<std::string, int> turns_of_kind;
    std::multimap<int, TimedProblem> by_turn;
    for (TimedProblem& problem : problems_) {
      try {
        const std::string kind = problem.operation->plan(device_, problem.options).variant;
        const int turn = by_turn.size() < first_batch ? 0 : ++turns_of_kind[problem.tile_key(kind)];
        by_turn.emplace(turn, std::move(problem));
      } catch (const Unsupported&) {
        continue;
      }
    }
    problems_.clear();
    for (auto& [turn, problem] : by_turn) problems_.push_back(std::move(problem));
  }

  /// Those that have no time yet.
  std::vector<Plan> contenders(const TimedProblem& problem, double reach) {
    std::vector<Plan> plans = ranked_plans(problem, device_);
    if (plans.empty()) return {};
    const double best = plans.front().estimated_cycles;
    const double longest = longest_call_us * device_.profile->cycles_per_us;
    // Its rivals are timed too, or none is.
    if (best > longest) return {};
    add_other_slicings(problem, device_, plans);
    std::erase_if(plans, [&](const Plan& plan) {
      const bool unknown = times_of_tile_[problem.tile_key(plan.variant)] < enough_times;
      const double limit = best * (unknown ? contending_if_unknown : reach);
      return problem.times.contains(choice_of(plan)) ||
             plan.estimated_cycles > std::min(limit, longest * contending);
    });
    for (const Plan& plan : plans) ++times_of_tile_[problem.tile_key(plan.variant)];
    return plans;
  }

  /// Returns how many of the problems it came to.
  std::size_t time_contenders(const PlanTimer& timer, std::span<TimedProblem> problems,
                              double reach, double share) {
    std::size_t done = 0;
    while (done < problems.size() && before(share)) {
      std::vector<std::vector<Plan>> ahead;
      std::vector<Plan> all;
      while (done + ahead.size() < problems.size() && all.size() < plans_a_core * worker_count()) {
        ahead.push_back(contenders(problems[done + ahead.size()], reach));
        all.insert(all.end(), ahead.back().begin(), ahead.back().end());
      }
      std::size_t compiled = timer.compile(all, [&] { return before(share); });
      for (std::vector<Plan>& plans : ahead) {
        // Where compiling has taken the whole budget, a part of one problem is better than nothing.
        const bool is_first = done == 0 && std::ranges::all_of(problems_, has_no_times);
        if (!is_first && (plans.size() > compiled || !before(share + least_share))) return done;
        plans.resize(std::min(plans.size(), std::max<std::size_t>(compiled, 1)));
        compiled -= std::min(compiled, plans.size());
        TimedProblem& problem = problems[done++];
        if (plans.empty()) continue;
        const std::vector<double> times = timer.time(problem, plans);
        for (std::size_t i = 0; i < times.size(); ++i) {
          if (times[i] > 0) problem.times[choice_of(plans[i])] = {times[i]};
        }
      }
    }
    return done;
  }

  const Timings& known_;
  Capabilities device_;  ///< With the profile so far.
  Expectation expected_;
  Seconds budget_;
  Clock::time_point start_ = Clock::now();
  std::vector<TimedProblem> problems_;
  std::map<std::string, int> times_of_tile_;
};

}  // namespace

Calibration calibrate(const Timings& known, std::span<const Case> cases, const PlanTimer& timer,
                      Seconds budget) {
  Calibrator calibrator(known, cases, budget);
  calibrator.measure_and_fit(timer);
  return calibrator.result();
}

Calibration refit(const Timings& known, std::span<const Case> cases, Seconds budget) {
  Calibrator calibrator(known, cases, budget);
  calibrator.fit_alone();
  return calibrator.result();
}

}  // namespace onegpu::app
