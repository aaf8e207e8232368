// Aligned text for the terminal.
#pragma once

#include <string>
#include <vector>

#include "report/report.hpp"

namespace onegpu::app {

enum class Align { left, right };
enum class Tone { plain, good, bad, doubtful };

struct Column {
  std::string title;
  Align align = Align::left;
};

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
};

/// Columns that are empty in every row are left out.
std::string to_terminal(const Table& table, bool colour);

/// The device, a row for each result, why cases did not pass, and the summary.
std::string to_terminal(const Report& report, bool colour);

}  // namespace onegpu::app
