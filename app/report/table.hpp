// Tables and short documents, and their forms for the terminal, Markdown and CSV.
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

/// Columns that are empty in every row are left out.
std::string to_terminal(const Table& table, bool colour);
std::string to_terminal(const Document& document, bool colour);

/// The closing lines come first, since a web page is read from the top.
std::string to_markdown(const Document& document);

std::string to_csv(const Table& table);

/// The device, a row for each result, why cases did not pass, and the summary.
Document to_document(const Report& report);

inline std::string to_terminal(const Report& report, bool colour) {
  return to_terminal(to_document(report), colour);
}

}  // namespace onegpu::app
