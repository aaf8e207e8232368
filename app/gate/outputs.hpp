// The files that the gate writes. Each function writes all that it can, then throws WriteError.
#pragma once

#include "gate/compare.hpp"
#include "report/outputs.hpp"

namespace onegpu::app {

void write_outputs(const Comparison& comparison, const OutputPaths& paths);

/// A run's files. Unless `comparison` is null, the JSON, JUnit and Markdown files hold it too.
void write_outputs(const Report& report, const OutputPaths& paths, const Comparison* comparison);

}  // namespace onegpu::app
