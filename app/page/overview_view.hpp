// An overview for people and for spreadsheets.
#pragma once

#include <string>

#include "page/overview.hpp"
#include "report/table.hpp"

namespace onegpu::app {

/// A row for each device, then a row for each case.
Document to_document(const Overview& overview);

/// A `summary` row for each device, then a `case` row for each case and device.
std::string to_csv(const Overview& overview);

/// What the page of devices draws.
std::string to_page_data(const Overview& overview);

}  // namespace onegpu::app
