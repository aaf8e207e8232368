// Splitting a run over machines, and joining its reports again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "report/report.hpp"

namespace onegpu::app {

struct ShardPlan {
  Shard shard;                     ///< For Report::shard.
  std::vector<std::size_t> cases;  ///< Rising indices into the planned results.
};

/// Shard `index` (from 1) of `count`, of about equal estimated cost. `planned` holds the
/// planned_result() of every case of the run; the split depends on nothing else.
ShardPlan plan_shard(std::span<const Result> planned, std::uint32_t index, std::uint32_t count);

}  // namespace onegpu::app
