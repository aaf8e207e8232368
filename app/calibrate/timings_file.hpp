// Keeps a calibration's times, so that a profile can be fitted again without the device.
#pragma once

#include <string>

#include "calibrate/timings.hpp"

namespace onegpu::app {

/// Throws InputError.
Timings read_timings(const std::string& path);

/// JSON, with one line for each time.
std::string timings_text(const Timings& timings);

}  // namespace onegpu::app
