// A run in the formats of other tools.
#pragma once

#include <string>

#include "report/compare.hpp"
#include "report/report.hpp"

namespace onegpu::app {

/// One row a result, with a column for every problem field that occurs.
std::string to_csv(const Report& report);

/// With a comparison, what fails the gate is a failure as well.
std::string to_junit(const Report& report, const Comparison* comparison = nullptr);

/// Only the gate's verdicts.
std::string to_junit(const Comparison& comparison);

/// Google Benchmark's JSON: one row for each result that has a speed.
std::string to_benchmark_json(const Report& report);

}  // namespace onegpu::app
