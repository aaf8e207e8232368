// The shards of a run, planned apart and in any order, join to the whole.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <string>

#include "model/describe.hpp"
#include "properties/generators.hpp"
#include "report/json.hpp"
#include "report/shard.hpp"

namespace onegpu::app::test {
namespace {

std::vector<Result> any_run() {
  std::map<std::string, Result> by_id;
  for (std::uint64_t cases = 1 + *below(12); cases > 0; --cases) {
    Result result = planned_result({.problem = *modest_problem()});
    // Few different costs, so that there are ties.
    result.flops = 1e12 * static_cast<double>(*below(4));
    by_id.emplace(result.id, result);
  }
  std::vector<Result> results;
  for (const auto& [id, result] : by_id) results.push_back(result);
  return results;
}

template <typename T>
std::vector<T> shuffled(std::vector<T> items) {
  std::ranges::shuffle(items, std::mt19937(*below(1000)));
  return items;
}

/// Each through its file, from a machine that has the cases in an order of its own.
std::vector<NamedReport> shards_of(const std::vector<Result>& run, std::uint32_t count) {
  std::vector<NamedReport> shards;
  for (std::uint32_t index = 1; index <= count; ++index) {
    const std::vector<Result> planned = shuffled(run);
    const ShardPlan plan = plan_shard(planned, index, count);
    Report report = start_report({});
    report.shard = plan.shard;
    for (const std::size_t i : plan.cases) report.results.push_back(planned[i]);
    const std::string name = std::to_string(index) + ".json";
    shards.push_back({name, parse_report(to_json(report), name)});
  }
  return shuffled(shards);
}

std::multiset<std::string> as_json(const std::vector<Result>& results) {
  std::multiset<std::string> texts;
  for (const Result& result : results) texts.insert(to_json(result));
  return texts;
}

TEST(Shards, JoinToTheWhole) {
  for_all(200, [] {
    const std::vector<Result> run = any_run();
    const Merged merged = merge_reports(shards_of(run, 1 + *below(16)));
    RC_ASSERT(merged.gaps.empty() && merged.report.complete && !merged.report.shard);
    RC_ASSERT(as_json(merged.report.results) == as_json(run));
  });
}

TEST(Shards, ThatAreMissingOrTwiceThereNeverPassForTheWhole) {
  for_all(100, [] {
    std::vector<NamedReport> shards = shards_of(any_run(), 2 + *below(8));
    const std::string lost = "shard " + std::to_string(shards.back().report.shard->index) + "/" +
                             std::to_string(shards.size()) + " is missing";
    shards.pop_back();
    const Merged merged = merge_reports(shards);
    RC_ASSERT(merged.gaps == std::vector{lost});
    RC_ASSERT(!merged.report.complete);
    shards.push_back(shards.front());
    RC_ASSERT_THROWS_AS(merge_reports(shards), InputError);
  });
}

}  // namespace
}  // namespace onegpu::app::test
