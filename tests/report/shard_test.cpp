#include "report/shard.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace onegpu::app {
namespace {

TEST(Shards, HoldEveryCaseOnceAndAreBalancedInAnyOrder) {
  std::mt19937 random(5);
  for (const std::uint32_t count : {1U, 2U, 7U, 300U}) {
    std::vector<Result> planned;
    for (int i = 0; i < 200; ++i) {
      planned.push_back({.id = std::to_string(i), .flops = 1e12 * double(random() % 100 + 1)});
    }
    std::vector<Result> shuffled = planned;
    std::ranges::shuffle(shuffled, random);
    std::vector<int> holders(planned.size());
    std::vector<double> loads;
    for (std::uint32_t index = 1; index <= count; ++index) {
      std::vector<std::string> ids, shuffled_ids;
      double& load = loads.emplace_back();
      for (const std::size_t i : plan_shard(planned, index, count).cases) {
        ++holders[i];
        load += planned[i].flops;
        ids.push_back(planned[i].id);
      }
      for (const std::size_t i : plan_shard(shuffled, index, count).cases) {
        shuffled_ids.push_back(shuffled[i].id);
      }
      EXPECT_THAT(shuffled_ids, testing::UnorderedElementsAreArray(ids));
    }
    EXPECT_THAT(holders, testing::Each(1));
    EXPECT_LE(std::ranges::max(loads) - std::ranges::min(loads), count < 10 ? 1e13 : 1e14);
  }
}

// Machines with different releases must still agree on the split.
TEST(Shards, AreSplitAsDocumented) {
  const std::vector<Result> planned{{.id = "a", .flops = 1e9},
                                    {.id = "b", .flops = 1e12},
                                    {.id = "c", .bytes = 6e9},
                                    {.id = "d", .flops = 5e11}};
  EXPECT_THAT(plan_shard(planned, 1, 2).cases, testing::ElementsAre(0, 1));
  EXPECT_THAT(plan_shard(planned, 2, 2).cases, testing::ElementsAre(2, 3));
}

}  // namespace
}  // namespace onegpu::app
