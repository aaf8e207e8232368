// Times plans on a device, on data that is never checked.
#pragma once

#include "calibrate/calibration.hpp"
#include "run/runner.hpp"

namespace onegpu::app {

/// Its functions throw Error or Interrupted. The runner must outlive it.
/// `on_plan` is told of each plan before that runs.
PlanTimer timer_on(
    Runner& runner, std::function<void(const Plan&)> on_plan = [](const Plan&) {});

}  // namespace onegpu::app
