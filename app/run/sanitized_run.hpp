// The one run of a user's shader in the sanitizer, and what it adds to the case's check.
#pragma once

#include <functional>

#include "accelerator/accelerator.hpp"
#include "sanitizer/sanitizer.hpp"
#include "shader/shader_plan.hpp"
#include "verify/examination.hpp"

namespace onegpu::app {

/// On the case's own data. `execute` submits a list and waits for it.
sanitizer::Report run_sanitized(const Device& device, const Operation& operation,
                                const Case& the_case, const ShaderPlan& plan,
                                const std::function<void(Commands&)>& execute);

/// Says how much the sanitizer saw, and what it could not follow.
void add_coverage(const sanitizer::Report& report, Examination& examination);

}  // namespace onegpu::app
