#include "tune/contest.hpp"

#include <algorithm>

#include "report/report.hpp"
#include "report/summary.hpp"

namespace onegpu::app {
namespace {

using tuning::Contest;
using tuning::Outcome;
using tuning::Trial;

const Trial* fastest(const Contest& contest, Outcome outcome) {
  const Trial* best = nullptr;
  for (const Trial& trial : contest.trials) {
    if (trial.outcome == outcome && (best == nullptr || trial.time_us < best->time_us)) {
      best = &trial;
    }
  }
  return best;
}

void decide(Contest& contest, std::span<const std::string> entrants) {
  const Trial* holder = trial_of(contest, contest.winner);
  if (holder != nullptr && holder->outcome == Outcome::failed) contest.winner.clear();
  // An earlier winner serves until there is a new one.
  const Trial* best = fastest(contest, Outcome::timed);
  if (best == nullptr || next_step(contest, entrants)) return;
  const Trial& usual = *trial_of(contest, entrants.front());
  const bool holds =
      usual.outcome == Outcome::timed && best->time_us >= winning_ratio * usual.time_us;
  contest.winner = holds ? usual.variant : best->variant;
}

Trial trial_from(const Step& step, const Result& result) {
  Trial trial{.variant = step.variant};
  if (result.status == Status::passed && has_speed(result)) {
    trial.outcome = step.final ? Outcome::timed : Outcome::screened;
    // A disturbed sample must not drop a variant.
    trial.time_us =
        step.final ? result.timing->median_us : std::ranges::min(result.timing->samples_us);
    if (result.mode == Mode::deterministic) trial.digest = result.verification->digest;
    return trial;
  }
  if (result.status == Status::failed) trial.outcome = Outcome::failed;
  if (result.status == Status::unsupported) trial.outcome = Outcome::unsupported;
  trial.message = explanation(result);
  return trial;
}

/// A sampled check can miss a difference in the bits, and a digest cannot.
void hold_to_the_same_bits(Trial& trial, const Contest& contest) {
  const auto first = std::ranges::find_if(
      contest.trials, [](const Trial& earlier) { return !earlier.digest.empty(); });
  if (trial.digest.empty() || first == contest.trials.end() || first->digest == trial.digest)
    return;
  trial = {.variant = trial.variant,
           .outcome = Outcome::failed,
           .message = "its deterministic output differs from that of " + first->variant};
}

}  // namespace

const Trial* trial_of(const Contest& contest, const std::string& variant) {
  const auto found = std::ranges::find(contest.trials, variant, &Trial::variant);
  return found == contest.trials.end() ? nullptr : &*found;
}

void reopen(Contest& contest, std::span<const std::string> entrants,
            const std::string& conditions) {
  if (contest.conditions != conditions) contest = {contest.winner, conditions};
  std::erase_if(contest.trials, [&](const Trial& trial) {
    return trial.outcome == Outcome::error || std::ranges::count(entrants, trial.variant) == 0;
  });
  decide(contest, entrants);
}

std::optional<Step> next_step(const Contest& contest, std::span<const std::string> entrants) {
  for (const std::string& variant : entrants) {
    if (trial_of(contest, variant) == nullptr) return Step{variant};
  }
  const Trial* challenger = fastest(contest, Outcome::screened);
  if (challenger == nullptr) return {};
  // The default is timed however slow it is, since the gain is counted from it.
  if (trial_of(contest, entrants.front())->outcome == Outcome::screened) {
    return Step{entrants.front(), true};
  }
  const Trial* leader = fastest(contest, Outcome::timed);
  if (leader != nullptr && challenger->time_us > contender_ratio * leader->time_us) return {};
  return Step{challenger->variant, true};
}

void record(Contest& contest, std::span<const std::string> entrants, const Step& step,
            const Result& result) {
  Trial trial = trial_from(step, result);
  hold_to_the_same_bits(trial, contest);
  const auto earlier = std::ranges::find(contest.trials, step.variant, &Trial::variant);
  (earlier == contest.trials.end() ? contest.trials.emplace_back() : *earlier) = std::move(trial);
  decide(contest, entrants);
}

}  // namespace onegpu::app
