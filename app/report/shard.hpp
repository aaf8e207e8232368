// Splitting a run over machines, and joining its reports again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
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

struct Merged {
  Report report;                  ///< Incomplete if there are gaps.
  std::vector<std::string> gaps;  ///< The shards that are absent or were interrupted.
};

/// Joins one or more reports. Throws InputError for parts of different runs, devices or builds,
/// and for a shard or a case that comes twice.
Merged merge_reports(std::span<const NamedReport> reports);

}  // namespace onegpu::app
