// What to try next, for a user's kernel that failed or crashed.
#pragma once

#include <string>

#include "model/case.hpp"
#include "model/result.hpp"

namespace onegpu::app {

/// Adds lines to the message. `rerun_flags` choose the run's device.
void add_advice(const Case& the_case, const std::string& rerun_flags, Result& result);

}  // namespace onegpu::app
