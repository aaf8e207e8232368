// Writing suites, and the schema that editors check them with.
#pragma once

#include <string>

#include "suite/workload.hpp"

namespace onegpu::app {

/// A YAML suite that reads back as the same workload.
std::string to_yaml(const Workload& workload);

/// The text of suites/suite.schema.json.
std::string suite_schema();

}  // namespace onegpu::app
