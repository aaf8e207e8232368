// Tables and documents as Markdown and CSV. terminal.cpp has the terminal's form.
#include "report/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/text.hpp"

namespace onegpu::app {
namespace {

std::string markdown_cell(const Cell& cell) {
  const std::string text = markdown_text(cell.text);
  return cell.tone == Tone::bad ? "**" + text + "**" : text;
}

std::string markdown_list(const std::vector<std::string>& lines) {
  std::string out;
  for (const std::string& line : lines) {
    const std::size_t indent = line.starts_with("  ") ? 2 : 0;  // An item of the line above.
    out += line.substr(0, indent) + "- " + markdown_text(line.substr(indent)) + '\n';
  }
  return out;
}

std::string markdown_row(const std::vector<Cell>& row) {
  std::string out;
  for (const Cell& cell : row) out += "| " + markdown_cell(cell) + ' ';
  return out + "|\n";
}

std::string markdown_table(const Table& table) {
  if (table.columns.empty()) return {};
  std::string out = markdown_row(titles_of(table));
  for (const Column& column : table.columns) out += column.align == Align::right ? "|--:" : "|---";
  out += "|\n";
  for (const std::vector<Cell>& row : table.rows) out += markdown_row(row);
  return out;
}

std::string csv_row(const std::vector<Cell>& row) {
  std::string out;
  for (const Cell& cell : row) out += csv_text(cell.text) + ',';
  out.back() = '\n';
  return out;
}

}  // namespace

std::vector<Cell> titles_of(const Table& table) {
  std::vector<Cell> titles;
  for (const Column& column : table.columns) titles.push_back({column.title});
  return titles;
}

void erase_column(Table& table, std::size_t column) {
  const auto at = static_cast<std::ptrdiff_t>(column);
  table.columns.erase(table.columns.begin() + at);
  for (std::vector<Cell>& row : table.rows) row.erase(row.begin() + at);
}

Table without_empty_columns(Table table) {
  for (std::size_t column = table.columns.size(); column-- > 0;) {
    if (std::ranges::all_of(table.rows, [&](auto& row) { return row.at(column).text.empty(); })) {
      erase_column(table, column);
    }
  }
  return table;
}

std::string to_markdown(const Document& document) {
  constexpr std::string_view code_indent = "    ";  // In a code block, nothing is markup.
  std::string out = "## " + markdown_text(document.title) + '\n';
  add_paragraph(out, markdown_list(document.closing) + markdown_list(document.opening));
  for (const auto& [heading, text] : document.remarks) {
    add_paragraph(out, fmt::format("{}\n\n{}{}\n", markdown_cell(heading), code_indent,
                                   printable_lines(text, code_indent)));
  }
  for (const Table& table : document.tables) {
    add_paragraph(out, markdown_table(without_empty_columns(table)));
  }
  return out;
}

std::string to_csv(const Table& table) {
  std::string out = csv_row(titles_of(table));
  for (const std::vector<Cell>& row : table.rows) out += csv_row(row);
  return out;
}

}  // namespace onegpu::app
