// A run in the formats of other tools.
#pragma once

#include <string>

#include "report/report.hpp"

namespace onegpu::app {

/// One row a result, with a column for every problem field that occurs.
std::string to_csv(const Report& report);

/// A test for each result.
std::string to_junit(const Report& report);

/// Google Benchmark's JSON: one row for each result that has a speed.
std::string to_benchmark_json(const Report& report);

}  // namespace onegpu::app
