#include "gate/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "gate/differences.hpp"
#include "gate/significance.hpp"
#include "model/case.hpp"
#include "report/summary.hpp"

namespace onegpu::app {
namespace {

constexpr int remeasurements = 2;
constexpr double throttled_clock = 0.9;
constexpr double busy_cpu_drift = 0.02;
constexpr double busy_cpu_swing = 2.5;

std::string advice(const ResultPair& pair, const TimeJudgement& judgement, double threshold) {
  const std::size_t samples =
      std::min(pair.base->timing->samples_us.size(), pair.next->timing->samples_us.size());
  if (samples < enough_samples) return "too few samples: measure both with --iterations 30";
  if (judgement.margin < threshold / 2) return "close to the threshold: measure again";
  const double resolvable = std::ceil(100 * std::expm1(2 * judgement.margin));
  return judgement.drift_dominates
             ? fmt::format("runs drift: use an idle machine, or --threshold {}%", resolvable)
             : fmt::format("noisy samples: measure with --iterations {}, or use --threshold {}%",
                           4 * samples, resolvable);
}

/// The slower side's clock, if it was so low that the change may be all its doing.
std::optional<double> explaining_clock(const ComparedCase& row, const ResultPair& pair) {
  if (row.verdict != Verdict::slower && row.verdict != Verdict::faster) return {};
  const Result& slower = *row.ratio > 1 ? *pair.next : *pair.base;
  const double clock = slower.timing->relative_clock.value_or(1);
  const double change = std::max(*row.ratio, 1 / *row.ratio);
  if (clock >= throttled_clock || change * clock > 1 + row.threshold) return {};
  return clock;
}

void judge_time(ComparedCase& row, const ResultPair& pair, const TimeChange& change,
                const TimeJudge& judge) {
  constexpr std::array verdicts{Verdict::same, Verdict::faster, Verdict::slower,
                                Verdict::inconclusive};
  const TimeJudgement judgement = judge(change, row.threshold);
  row.verdict = verdicts.at(static_cast<std::size_t>(judgement.verdict));
  row.base_us = change.base_us;
  row.new_us = change.new_us;
  row.ratio = change.new_us / change.base_us;
  row.margin = std::expm1(judgement.margin);
  if (row.verdict == Verdict::inconclusive) row.detail = advice(pair, judgement, row.threshold);
  if (const auto clock = explaining_clock(row, pair)) {
    row.verdict = Verdict::inconclusive;
    row.detail =
        fmt::format("the slower side's GPU ran at {:.0f}% speed: measure it again", 100 * *clock);
  }
  if (row.verdict == Verdict::slower) {
    row.detail = fmt::format("{:.1f}% slower, and {:.3g}% is allowed", 100 * (*row.ratio - 1),
                             100 * row.threshold);
  }
}

/// A software driver shares its cores, so one case can lose half of them while the others lose
/// none.
void excuse_busy_cpu(ComparedCase& row) {
  if (row.verdict != Verdict::slower && row.verdict != Verdict::faster) return;
  if (std::max(*row.ratio, 1 / *row.ratio) >= busy_cpu_swing) return;
  row.verdict = Verdict::inconclusive;
  row.detail = "a busy CPU swings this much: use run --baseline, which measures again";
}

/// What goes before the verdict on a case's time, if anything does.
std::optional<std::pair<Verdict, std::string>> finding(const ResultPair& pair) {
  const auto [base, next] = pair;
  if (next != nullptr && is_failure(*next)) {
    const bool known =
        base != nullptr && (base->status == Status::failed || base->status == next->status);
    return {{known ? Verdict::still_failing : Verdict::new_failure, explanation(*next)}};
  }
  if (!ran(next)) {
    if (!ran(base)) return {{Verdict::untimed, "ran on neither side"}};
    if (next == nullptr || next->status == Status::planned) {
      return {{Verdict::missing, "only the baseline ran it"}};
    }
    return {{Verdict::missing, "unsupported: " + next->message}};
  }
  if (!ran(base)) return {{Verdict::added, "the baseline did not run it"}};
  if (is_failure(*base)) return {{Verdict::fixed, "it failed in the baseline"}};
  if (vouches_for_digest(*base) && vouches_for_digest(*next) && same_inputs(*base, *next) &&
      base->verification->digest != next->verification->digest) {
    return {{Verdict::changed_digest,
             fmt::format("the same inputs gave {}, and now give {}", base->verification->digest,
                         next->verification->digest)}};
  }
  if (both_timed(pair) && !has_ratio(pair)) {
    return {
        {Verdict::untimed, fmt::format("a time that is {} against one that is {}",
                                       cache_policy(*base->timing), cache_policy(*next->timing))}};
  }
  return {};
}

bool fails_gate(Verdict verdict, const ResultPair& pair, bool same_setup,
                const GateOptions& options) {
  if (verdict == Verdict::missing) {
    // Another device or library is free not to support a case.
    const bool excused = !same_setup && pair.next && pair.next->status == Status::unsupported;
    return !options.allow_missing && !excused;
  }
  if (verdict == Verdict::still_failing) return options.strict;
  return verdict == Verdict::new_failure || verdict == Verdict::changed_digest ||
         (verdict == Verdict::slower && same_setup && !options.correctness_only);
}

/// `row` must hold the verdict on the time.
std::optional<Gap> time_gap(const ComparedCase& row, const ResultPair& pair, bool same_setup,
                            const GateOptions& options) {
  if (options.correctness_only) return Gap::not_asked;
  if (const auto gap = speed_gap(pair, same_setup)) return gap;
  if (row.verdict == Verdict::inconclusive) return Gap::inconclusive;
  return {};
}

ComparedCase start_row(const ResultPair& pair, double threshold) {
  ComparedCase row{.threshold = threshold};
  for (const Result* side : {pair.base, pair.next}) {
    if (side == nullptr) continue;
    row.id = side->id;
    row.name = side->name;
    row.threshold = side->threshold.value_or(row.threshold);
    if (has_speed(*side)) (side == pair.base ? row.base_us : row.new_us) = side->timing->median_us;
  }
  return row;
}

bool is_suspect(const ComparedCase& row) {
  return row.verdict == Verdict::slower ||
         (row.verdict == Verdict::inconclusive && *row.ratio > 1 + row.threshold);
}

}  // namespace

std::size_t Comparison::failing_cases() const {
  return static_cast<std::size_t>(std::ranges::count(cases, true, &ComparedCase::fails));
}

Comparison compare_reports(const Report& base, const Report& next, const GateOptions& options) {
  const std::vector<ResultPair> pairs = pair_up(base, next, options.subset);
  if (std::ranges::none_of(pairs, [](auto& pair) { return ran(pair.base) && ran(pair.next); })) {
    throw InputError("nothing to compare: no case ran in both reports");
  }
  std::vector<TimeChange> changes;
  double sum = 0;
  for (const ResultPair& pair : pairs) {
    if (!has_ratio(pair)) continue;
    changes.push_back(time_change(*pair.base->timing, *pair.next->timing));
    sum += changes.back().difference;
  }
  const TimeJudge judge(changes);
  const bool alike = same_setup(base, next);
  Comparison comparison{.base = setup_text(base),
                        .next = setup_text(next),
                        .base_tags = base.tags,
                        .new_tags = next.tags,
                        .times_gated = alike && !options.correctness_only,
                        .drift = judge.drift(),
                        .totals = compared_totals(pairs),
                        .notes = differences(base, next, pairs),
                        .strict = options.strict};
  if (!changes.empty()) comparison.mean_ratio = std::exp(sum / static_cast<double>(changes.size()));

  const bool busy_cpu =
      next.device.type == "cpu" && judge.drift() > busy_cpu_drift && !options.remeasured;
  auto change = changes.begin();
  for (const ResultPair& pair : pairs) {
    ComparedCase row = start_row(pair, options.threshold);
    if (has_ratio(pair)) judge_time(row, pair, *change++, judge);
    if (busy_cpu) excuse_busy_cpu(row);
    comparison.speed.add(time_gap(row, pair, alike, options));
    comparison.correctness.add(correctness_gap(pair));
    if (const auto found = finding(pair)) std::tie(row.verdict, row.detail) = *found;
    row.fails = fails_gate(row.verdict, pair, alike, options);
    const bool has_advice = row.verdict == Verdict::slower || row.verdict == Verdict::inconclusive;
    if (has_advice && !comparison.times_gated) row.detail.clear();
    comparison.cases.push_back(std::move(row));
  }
  comparison.judged_enough = comparison.speed.suffices(options.allow_missing) &&
                             comparison.correctness.suffices(options.allow_missing);
  return comparison;
}

Comparison gate_run(const Report& base, Report& next, const GateOptions& options,
                    const Remeasure& remeasure) {
  Comparison comparison = compare_reports(base, next, options);
  GateOptions afterwards = options;
  afterwards.remeasured = true;
  std::size_t measured = 0;
  for (int round = 0; round < remeasurements && comparison.times_gated; ++round) {
    for (std::size_t i = 0; i < next.results.size(); ++i) {
      if (!is_suspect(comparison.cases[i])) continue;
      std::optional<Result> again = remeasure(i);
      if (!again) continue;
      ++measured;
      // Other work on the machine only ever adds time.
      const double so_far = next.results[i].timing->median_us;
      if (is_failure(*again) || (has_speed(*again) && again->timing->median_us < so_far)) {
        next.results[i] = std::move(*again);
      }
    }
    if (measured == 0) return comparison;
    comparison = compare_reports(base, next, afterwards);
  }
  if (measured > 0) {
    comparison.notes.push_back(fmt::format(
        "Suspects were measured again ({} in all); the fastest time counts.", measured));
  }
  return comparison;
}

}  // namespace onegpu::app
