// Compiles kernels on all cores before they are needed. Nothing is timed meanwhile, so no compiler
// competes with a measurement.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "model/case.hpp"
#include "onegpu/device.hpp"

namespace onegpu::app {

/// For DeviceOptions::pipeline_folder: ONEGPU_PIPELINES, or else one in the user's cache.
std::string usual_pipeline_folder();

/// How many cases are worth compiling at once: enough to keep the cores busy to the end.
std::size_t cases_compiled_together();

/// These two pass over whatever fails. It fails again when it is run, and is reported then.
void compile_ahead(const Device& device, std::span<const Case> cases);
/// Starts on no further kernel once `go_on` is false. Returns how many of the plans it finished.
std::size_t compile_ahead(const Device& device, std::span<const Plan> plans,
                          const std::function<bool()>& go_on);

}  // namespace onegpu::app
