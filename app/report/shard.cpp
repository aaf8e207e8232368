#include "report/shard.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>
#include <unordered_map>

#include "model/case.hpp"
#include "report/summary.hpp"

namespace onegpu::app {
namespace {

/// In whole units of 2^20 operations, so that every machine adds them up alike. Making and
/// checking a byte costs about as much as 100 operations, and timing any case as much as 10^10.
std::uint64_t estimated_cost(const Result& result) {
  const auto units = [](double amount) {
    return static_cast<std::uint64_t>(std::min(amount, 0x1p56) / 0x1p20);
  };
  return 10'000 + units(result.flops) + 100 * units(result.bytes);
}

std::string digest_of_ids(std::span<const Result> results) {
  std::vector<std::string_view> ids;
  for (const Result& result : results) ids.push_back(result.id);
  std::ranges::sort(ids);
  const std::string text = fmt::format("{}", fmt::join(ids, "\n"));
  return fmt::format("{:016x}", XXH64(text.data(), text.size(), 0));
}

std::string run_text(const Report& report) {
  if (!report.shard) return "a whole run";
  return fmt::format("one of {} shards of the {} cases {}", report.shard->count,
                     report.shard->run_cases, report.shard->run_digest);
}

std::string profile_words(const Report& report) {
  return report.stored_profile ? "made with the stored profile " + *report.stored_profile
                               : "made without a stored profile";
}

void check_alike(const NamedReport& first, const NamedReport& other) {
  for (const auto describe : {run_text, setup_text, profile_words}) {
    if (describe(first.report) == describe(other.report)) continue;
    throw InputError(
        fmt::format("{} and {} are not parts of one run: the first is {}, the second {}",
                    first.source, other.source, describe(first.report), describe(other.report)));
  }
}

/// In the order of their shards.
std::vector<const NamedReport*> ordered(std::span<const NamedReport> parts) {
  std::map<std::size_t, const NamedReport*> by_index;
  for (const NamedReport& part : parts) {
    check_alike(parts.front(), part);
    const std::size_t index = part.report.shard ? part.report.shard->index : by_index.size();
    if (const auto [held, is_new] = by_index.emplace(index, &part); !is_new) {
      throw InputError(fmt::format("duplicate shard {}: it is in both {} and {}", index,
                                   held->second->source, part.source));
    }
  }
  std::vector<const NamedReport*> result;
  result.reserve(by_index.size());
  for (const auto& [index, part] : by_index) result.push_back(part);
  return result;
}

std::vector<std::string> gaps_in(const std::vector<const NamedReport*>& parts) {
  std::vector<std::string> gaps;
  const auto& shard = parts.front()->report.shard;
  std::uint64_t expected = 1;
  const auto reach = [&](std::uint64_t index) {
    if (index == expected + 1) {
      gaps.push_back(fmt::format("shard {}/{} is missing", expected, shard->count));
    } else if (index > expected) {
      gaps.push_back(
          fmt::format("shards {0}/{2} to {1}/{2} are missing", expected, index - 1, shard->count));
    }
    expected = index + 1;
  };
  for (const NamedReport* part : parts) {
    if (shard) reach(part->report.shard->index);
    if (!part->report.complete) gaps.push_back(part->source + " is incomplete");
  }
  if (shard) reach(std::uint64_t{shard->count} + 1);
  return gaps;
}

/// A tag on which the parts differ, such as their host, lists all of its values.
std::map<std::string, std::string> joined_tags(const std::vector<const NamedReport*>& parts) {
  std::map<std::string, std::vector<std::string>> values;
  for (const NamedReport* part : parts) {
    for (const auto& [key, value] : part->report.tags) {
      if (std::ranges::count(values[key], value) == 0) values[key].push_back(value);
    }
  }
  std::map<std::string, std::string> tags;
  for (const auto& [key, list] : values) tags[key] = fmt::format("{}", fmt::join(list, ", "));
  return tags;
}

}  // namespace

ShardPlan plan_shard(std::span<const Result> planned, std::uint32_t index, std::uint32_t count) {
  // The dearest case goes first, each to the shard that has least so far.
  std::vector<std::size_t> order(planned.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::size_t left, std::size_t right) {
    return std::tuple(estimated_cost(planned[right]), std::string_view(planned[left].id), left) <
           std::tuple(estimated_cost(planned[left]), std::string_view(planned[right].id), right);
  });
  using Load = std::pair<std::uint64_t, std::uint32_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (std::uint32_t shard = 0; shard < std::min<std::size_t>(count, planned.size()); ++shard) {
    loads.emplace(0, shard + 1);
  }
  ShardPlan plan{.shard = {index, count, planned.size(), digest_of_ids(planned)}};
  for (const std::size_t position : order) {
    const auto [load, shard] = loads.top();
    loads.pop();
    loads.emplace(load + estimated_cost(planned[position]), shard);
    if (shard == index) plan.cases.push_back(position);
  }
  std::ranges::sort(plan.cases);
  return plan;
}

Merged merge_reports(std::span<const NamedReport> reports) {
  const std::vector<const NamedReport*> parts = ordered(reports);
  Merged merged{.report = parts.front()->report, .gaps = gaps_in(parts)};
  Report& whole = merged.report;
  whole.shard.reset();
  whole.results.clear();
  whole.tags = joined_tags(parts);
  whole.complete = merged.gaps.empty();
  std::unordered_map<std::string_view, const NamedReport*> holder;
  for (const NamedReport* part : parts) {
    whole.started = std::min(whole.started, part->report.started);
    for (const Result& result : part->report.results) {
      if (const auto [held, is_new] = holder.emplace(result.id, part); !is_new) {
        throw InputError(fmt::format("duplicate case {}: it is in both {} and {}", result.id,
                                     held->second->source, part->source));
      }
      whole.results.push_back(result);
    }
  }
  return merged;
}

}  // namespace onegpu::app
