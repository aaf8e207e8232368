// Tables and documents as a terminal shows them.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/narrowing.hpp"
#include "report/table.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view remark_indent = "    ";
constexpr std::string_view continuation_indent = "  ";

std::string painted(std::string_view text, Tone tone, const Terminal& terminal) {
  constexpr std::array codes{"", "32", "1;31", "33"};
  if (!terminal.colour || tone == Tone::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

/// A row takes as many lines as its longest cell. The later ones are indented within their column.
std::string row_lines(const std::vector<Cell>& row, const FittedTable& fitted,
                      const Terminal& terminal) {
  std::vector<std::vector<std::string>> cells;
  std::size_t height = 1;
  for (std::size_t i = 0; i < row.size(); ++i) {
    cells.push_back(wrapped(row[i].text, fitted.widths[i], " "));
    height = std::max(height, cells.back().size());
  }
  std::string out;
  for (std::size_t line = 0; line < height; ++line) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string_view text = line < cells[i].size() ? cells[i][line] : std::string_view();
      const std::size_t padding =
          fitted.widths[i] - std::min(display_width(text), fitted.widths[i]);
      const std::size_t before = fitted.table.columns[i].align == Align::right ? padding : 0;
      out.append(before, ' ').append(painted(text, row[i].tone, terminal));
      out.append(padding - before + column_gap, ' ');
    }
    out.erase(out.find_last_not_of(' ') + 1).append("\n");
  }
  return out;
}

std::string prose(const Cell& cell, const Terminal& terminal) {
  std::string out;
  for (const std::string& line :
       wrapped(printable(cell.text), terminal.width, continuation_indent)) {
    out += painted(line, cell.tone, terminal) + '\n';
  }
  return out;
}

std::string prose(const std::vector<std::string>& lines, const Terminal& terminal) {
  std::string out;
  for (const std::string& line : lines) out += prose(Cell{line}, terminal);
  return out;
}

/// A line with a command stays whole, so that it can be copied.
std::string remark_lines(const Remark& remark, const Terminal& terminal) {
  std::string out = prose(remark.heading, terminal);
  const std::string text = printable_lines(remark.text, "");
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    const std::string line = std::string(remark_indent) + text.substr(begin, end - begin);
    const bool has_command = line.find("onegpu-bench ") != std::string::npos;
    for (const std::string& part :
         wrapped(line, has_command ? line.size() : terminal.width, remark_indent)) {
      out += part + '\n';
    }
    begin = end + 1;
  }
  return out;
}

}  // namespace

std::string to_terminal(const Table& table, const Terminal& terminal) {
  Table shown = table;
  for (std::vector<Cell>& row : shown.rows) {
    for (Cell& cell : row) cell.text = printable(cell.text);
  }
  const FittedTable fitted = fit_table(std::move(shown), terminal.width);
  std::string out = prose(fitted.captions, terminal);
  if (fitted.table.columns.empty()) return out;
  out += row_lines(titles_of(fitted.table), fitted, terminal);
  for (const std::vector<Cell>& row : fitted.table.rows) out += row_lines(row, fitted, terminal);
  return out;
}

std::string to_terminal(const Document& document, const Terminal& terminal) {
  std::string out = prose(document.opening, terminal);
  for (const Table& table : document.tables) add_paragraph(out, to_terminal(table, terminal));
  for (const Remark& remark : document.remarks) add_paragraph(out, remark_lines(remark, terminal));
  add_paragraph(out, prose(document.closing, terminal));
  return out;
}

}  // namespace onegpu::app
