#include "gate/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "gate/differences.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

struct GapWords {
  std::string_view name, after_count;
};

constexpr std::array<GapWords, 12> gap_words{{
    {"not-asked", "left out by --correctness-only"},
    {"not-run", "run on neither side"},
    {"missing", "missing"},
    {"not-in-baseline", "not in the baseline"},
    {"first-time", "timed for the first time"},
    {"other-setup", "timed on another device or by another tool"},
    {"other-method", "timed with another clock or cache policy"},
    {"failed", "failed on one side or both"},
    {"error", "in error"},
    {"untimed", "with no time"},
    {"inconclusive", "inconclusive"},
    {"unverified", "unverified"},
}};

const GapWords& words_for(Gap gap) { return gap_words.at(static_cast<std::size_t>(gap)); }

/// A quarter of the timed cases, rounded up, but fewer than were judged.
bool are_few(std::size_t unjudged, std::size_t judged) {
  return unjudged <= (unjudged + judged + 3) / 4 && unjudged < judged;
}

std::optional<Gap> absence(const ResultPair& pair) {
  if (ran(pair.next)) return {};
  return ran(pair.base) ? Gap::missing : Gap::not_run;
}

}  // namespace

std::string_view name(Gap gap) { return words_for(gap).name; }

void Coverage::add(std::optional<Gap> gap) { ++(gap ? gaps[*gap] : judged); }

bool Coverage::suffices(bool allow_missing) const {
  return std::ranges::all_of(gaps, [&](const auto& entry) {
    const auto [gap, count] = entry;
    if (gap == Gap::inconclusive || gap == Gap::first_time) return are_few(count, judged);
    return gap == Gap::not_asked || gap == Gap::not_run || (gap == Gap::missing && allow_missing);
  });
}

std::string Coverage::text() const {
  std::size_t cases = judged;
  std::vector<std::string> reasons;
  for (const auto& [gap, count] : gaps) {
    cases += count;
    reasons.push_back(fmt::format("{} {}", count, words_for(gap).after_count));
  }
  const std::string share = fmt::format("{} of {}", judged, count_of(cases, "case"));
  return reasons.empty() ? share : fmt::format("{} ({})", share, fmt::join(reasons, ", "));
}

std::optional<Gap> speed_gap(const ResultPair& pair, bool same_setup) {
  if (const auto absent = absence(pair)) return absent;
  if (!ran(pair.base)) return Gap::not_in_baseline;
  if (!same_setup) return Gap::other_setup;
  if (is_failure(*pair.base) || is_failure(*pair.next)) return Gap::failed;
  if (!both_timed(pair)) return Gap::untimed;
  if (!has_ratio(pair) || !same_clock(*pair.base->timing, *pair.next->timing))
    return Gap::other_method;
  return {};
}

std::optional<Gap> correctness_gap(const ResultPair& pair) {
  if (const auto absent = absence(pair)) return absent;
  return correctness_gap(pair.next->status);
}

std::optional<Gap> correctness_gap(Status status) {
  if (status == Status::error) return Gap::error;
  if (status == Status::unverified) return Gap::unverified;
  return {};
}

}  // namespace onegpu::app
