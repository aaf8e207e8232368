// Models' totals as people read them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "report/table.hpp"

namespace onegpu::app {

/// For each model: its total, what follows from that, and its costliest layers.
std::vector<std::string> total_lines(const Report& report);

struct TitledReport {
  std::string title;  ///< May be empty.
  const Report* report = nullptr;
};

/// A table for each step, such as 512 tokens, with a column for each model and device that ran it.
std::vector<Table> totals_side_by_side(std::span<const TitledReport> reports);

}  // namespace onegpu::app
