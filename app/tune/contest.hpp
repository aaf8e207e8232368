// The rules by which variants compete on one problem. All of its state is in the Contest, so it
// can stop after any trial and go on in another process.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/result.hpp"
#include "tuning_file.hpp"

namespace onegpu::app {

/// A screened variant that takes longer than this times the best is dropped.
inline constexpr double contender_ratio = 1.25;
/// A variant replaces the default only if it takes less than this times as long.
inline constexpr double winning_ratio = 0.98;

struct Step {
  std::string variant;
  bool final = false;  ///< The whole check and timing, in place of a screening.
};

/// In all of these, `entrants` are the variants that fit, with the default first.

/// Forgets the trials that no longer count, and those that deserve another try.
void reopen(tuning::Contest& contest, std::span<const std::string> entrants,
            const std::string& conditions);

/// Nothing once the contest is decided.
std::optional<Step> next_step(const tuning::Contest& contest,
                              std::span<const std::string> entrants);

/// Enters the step's result and, after the last step, the winner.
void record(tuning::Contest& contest, std::span<const std::string> entrants, const Step& step,
            const Result& result);

/// Null if the variant has had none.
const tuning::Trial* trial_of(const tuning::Contest& contest, const std::string& variant);

}  // namespace onegpu::app
