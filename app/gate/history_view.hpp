// A history for people and for machines.
#pragma once

#include <string>

#include "gate/history.hpp"
#include "report/table.hpp"

namespace onegpu::app {

/// A row for each change; then the changes of setup, and whether the newest run has regressed.
Document to_document(const History& history);

/// In the format of reports/history.schema.json.
std::string to_json(const History& history);

}  // namespace onegpu::app
