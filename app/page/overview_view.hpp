// An overview for people and for spreadsheets.
#pragma once

#include <string>
#include <vector>

#include "page/overview.hpp"
#include "report/table.hpp"

namespace onegpu::app {

/// The totals of the models, if the reports have any.
std::vector<Table> total_tables(const Overview& overview);

/// A row for each device, then the models' totals, then a row for each case.
Document to_document(const Overview& overview);

/// A `summary` row for each device, then a `case` row for each case and device.
std::string to_csv(const Overview& overview);

/// What the page of devices draws.
std::string to_page_data(const Overview& overview);

}  // namespace onegpu::app
