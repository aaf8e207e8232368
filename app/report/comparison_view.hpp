// A comparison for people and for machines.
#pragma once

#include <string>

#include "report/compare.hpp"
#include "report/table.hpp"

namespace onegpu::app {

Document view(const Comparison& comparison);

/// In the format of reports/comparison.schema.json.
std::string to_json(const Comparison& comparison);

std::string to_csv(const Comparison& comparison);

}  // namespace onegpu::app
