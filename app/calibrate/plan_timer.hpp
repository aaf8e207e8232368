// Times plans on a device, on data that is never checked.
#pragma once

#include "calibrate/calibration.hpp"
#include "run/runner.hpp"

namespace onegpu::app {

/// Its functions throw Error or Interrupted. The runner must outlive it.
PlanTimer timer_on(Runner& runner);

}  // namespace onegpu::app
