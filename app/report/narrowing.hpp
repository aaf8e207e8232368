// Making a table fit the width of a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "report/table.hpp"

namespace onegpu::app {

inline constexpr std::size_t column_gap = 2;

struct FittedTable {
  std::vector<std::string> captions;  ///< What all rows share, and which columns are left out.
  Table table;
  std::vector<std::size_t> widths;  ///< A cell that is wider than its column must be wrapped.
};

/// A table that is too wide first loses what all of its rows share, then its least important
/// columns, and then its widest text is wrapped. The cells must be printable().
FittedTable fit_table(Table table, std::size_t width);

}  // namespace onegpu::app
