// Takes the problems of a workload through their contests.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "model/result.hpp"
#include "suite/workload.hpp"
#include "tuning_file.hpp"

namespace onegpu::app {

struct TuningTask {
  Case the_case;  ///< With nothing forced, and no file to write.
  std::string key;
  std::vector<std::string> entrants;  ///< The variants that fit, with the default first.
  std::string refusal;                ///< Why none fits; else empty.
};

/// One task for each key, in the workload's order.
std::vector<TuningTask> tuning_tasks(const Workload& workload, const Capabilities& device);

struct TuningHooks {
  /// Runs one trial of the task with this index. What it throws ends the tuning.
  std::function<Result(std::size_t task, const Case& trial)> run;
  /// Called after each trial, when the section has its result. False ends the tuning.
  std::function<bool()> go_on;
};

/// Runs the trials that the section still lacks, or with `again` all of them. Even if it ends
/// early, the section then has a contest for each task that has entrants.
void tune(std::span<const TuningTask> tasks, bool again, tuning::Section& section,
          const TuningHooks& hooks);

}  // namespace onegpu::app
