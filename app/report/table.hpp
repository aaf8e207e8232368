// Tables and short documents, and their forms for the terminal, Markdown and CSV.
#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace onegpu::app {

enum class Align {
  left,
  right,
  by_parts,  ///< To the left, for ids: a narrow terminal says once the parts that all rows share.
};

/// A narrow terminal leaves out the least important columns, but none in which a cell has a tone.
enum class Importance { low, high, essential };

enum class Tone { plain, good, bad, doubtful };

struct Column {
  std::string title;
  Align align = Align::left;
  Importance importance = Importance::essential;
};

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
};

/// What needs more room than a cell, such as why a case failed.
struct Remark {
  Cell heading;
  std::string text;  ///< May have several lines.
};

/// All of it is plain text: each form escapes what it has to.
struct Document {
  std::string title;  ///< Only Markdown shows it.
  std::vector<std::string> opening;
  std::vector<Table> tables;
  std::vector<Remark> remarks;
  std::vector<std::string> closing;
};

/// What text is printed to. The default is a pipe or a file.
struct Terminal {
  bool colour = false;
  std::size_t width = std::numeric_limits<std::size_t>::max();
};

std::vector<Cell> titles_of(const Table& table);
void erase_column(Table& table, std::size_t column);
/// The terminal and Markdown do not show a column that is empty in every row.
Table without_empty_columns(Table table);

std::string to_terminal(const Table& table, const Terminal& terminal);
std::string to_terminal(const Document& document, const Terminal& terminal);

/// The closing lines come first, since a web page is read from the top.
std::string to_markdown(const Document& document);

std::string to_csv(const Table& table);

/// The device, a row for each result, why cases did not pass, and the summary.
Document to_document(const Report& report);

inline std::string to_terminal(const Report& report, const Terminal& terminal) {
  return to_terminal(to_document(report), terminal);
}

}  // namespace onegpu::app
