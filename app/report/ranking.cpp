#include "report/ranking.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "report/report.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

/// The id, less what names the kernel.
std::string problem_of(const Result& result) {
  std::string id = result.id;
  const std::string kernel =
      "/" + (result.guest ? result.guest->name : "variant=" + result.variant);
  if (const std::size_t at = id.rfind(kernel); at != std::string::npos) id.erase(at, kernel.size());
  return id;
}

double median_us(const Result* result) { return result->timing->median_us; }

/// Only times with the same state of the caches can be ranked, or divided by each other.
std::pair<std::string, std::string> contest_of(const Result& result) {
  return {problem_of(result), cache_policy(*result.timing)};
}

bool is_guest(const Result* result) { return result->guest.has_value(); }

Cell cell_of(const std::optional<std::uint64_t>& figure, Tone tone = Tone::plain) {
  return {figure ? std::to_string(*figure) : "", tone};
}

}  // namespace

Ranking::Ranking(std::span<const Result> results) {
  for (const Result& result : results) {
    if (result.guest && has_speed(result) &&
        fastest_first_.try_emplace(contest_of(result)).second) {
      contests_.push_back(contest_of(result));
    }
  }
  if (contests_.empty()) return;
  for (const Result& result : results) {
    if (!has_speed(result)) continue;
    const auto found = fastest_first_.find(contest_of(result));
    if (found == fastest_first_.end()) continue;
    std::vector<const Result*>& ranked = found->second;
    ranked.insert(std::ranges::upper_bound(ranked, median_us(&result), {}, median_us), &result);
  }
}

std::string Ranking::time_over_ours(const Result& result) const {
  if (!has_speed(result)) return {};
  const auto found = fastest_first_.find(contest_of(result));
  if (found == fastest_first_.end()) return {};
  const auto ours = std::ranges::find_if_not(found->second, is_guest);
  return ours == found->second.end() ? "" : figure(median_us(&result) / median_us(*ours));
}

Table Ranking::table() const {
  Table table{.columns = {{"rank", Align::right},
                          {"case", Align::by_parts},
                          {"kernel"},
                          {"median", Align::right},
                          {"registers", Align::right},
                          {"spilled bytes", Align::right},
                          {"time/ours", Align::right}}};
  for (const Contest& contest : contests_) {
    const std::vector<const Result*>& ranked = fastest_first_.at(contest);
    if (std::ranges::count_if(ranked, is_guest) < 2) continue;
    std::size_t rank = 0;
    for (const Result* result : ranked) {
      const Guest guest = result->guest.value_or(Guest{.name = "ours: " + result->variant});
      table.rows.push_back(
          {{std::to_string(++rank)},
           {contest.first},
           {guest.name},
           {duration(median_us(result))},
           cell_of(guest.registers),
           cell_of(guest.spilled_bytes, guest.spilled_bytes > 0U ? Tone::doubtful : Tone::plain),
           {time_over_ours(*result)}});
    }
  }
  return table;
}

}  // namespace onegpu::app
