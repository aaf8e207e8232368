// Measures a device's limits. docs/measuring.md gives the method.
#pragma once

#include "peaks/limits.hpp"
#include "run/runner.hpp"

namespace onegpu::app {

/// Throws Interrupted, or Error, also if a probe's output is wrong.
Peaks measure_peaks(Runner& runner);

}  // namespace onegpu::app
