#include "report/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/text.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view remark_indent = "    ";

/// The numbers of the columns that have any text.
std::vector<std::size_t> filled_columns(const Table& table) {
  std::vector<std::size_t> filled;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (std::ranges::any_of(table.rows, [&](auto& row) { return !row.at(column).text.empty(); })) {
      filled.push_back(column);
    }
  }
  return filled;
}

/// The titles, then the rows.
void for_each_line(const Table& table, const auto& visit) {
  std::vector<Cell> titles;
  for (const Column& column : table.columns) titles.push_back({column.title});
  visit(titles);
  for (const std::vector<Cell>& row : table.rows) visit(row);
}

/// In terminal cells, as fmt counts them when it pads.
std::size_t display_width(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return text.size();
  const std::size_t room = text.size() + 1;
  return room - (fmt::format("{:{}}", text, room).size() - text.size());
}

std::string painted(const std::string& text, Tone tone, bool colour) {
  constexpr std::array codes{"", "32", "1;31", "33"};
  if (!colour || tone == Tone::plain) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

void add_paragraph(std::string& out, const std::string& paragraph) {
  if (!out.empty() && !paragraph.empty()) out += '\n';
  out += paragraph;
}

std::string terminal_lines(const std::vector<std::string>& lines) {
  std::string out;
  for (const std::string& line : lines) out += printable(line) + '\n';
  return out;
}

std::string markdown_cell(const Cell& cell) {
  const std::string text = markdown_text(cell.text);
  return cell.tone == Tone::bad ? "**" + text + "**" : text;
}

std::string markdown_list(const std::vector<std::string>& lines) {
  std::string out;
  for (const std::string& line : lines) out += "- " + markdown_text(line) + '\n';
  return out;
}

std::string to_markdown(const Table& table) {
  const std::vector<std::size_t> shown = filled_columns(table);
  if (shown.empty()) return {};
  std::string out;
  for_each_line(table, [&](const std::vector<Cell>& line) {
    const bool is_heading = out.empty();
    for (const std::size_t i : shown) out += "| " + markdown_cell(line[i]) + ' ';
    out += "|\n";
    if (!is_heading) return;
    for (const std::size_t i : shown)
      out += table.columns[i].align == Align::right ? "|--:" : "|---";
    out += "|\n";
  });
  return out;
}

}  // namespace

std::string to_terminal(const Table& table, bool colour) {
  const std::vector<std::size_t> shown = filled_columns(table);
  if (shown.empty()) return {};
  std::vector<std::size_t> widths(table.columns.size());
  for_each_line(table, [&](const std::vector<Cell>& line) {
    for (const std::size_t i : shown) {
      widths[i] = std::max(widths[i], display_width(printable(line[i].text)));
    }
  });
  std::string out;
  for_each_line(table, [&](const std::vector<Cell>& line) {
    for (const std::size_t i : shown) {
      const std::string text = printable(line[i].text);
      const std::size_t padding = widths[i] - display_width(text);
      const std::size_t before = table.columns[i].align == Align::right ? padding : 0;
      out.append(before, ' ').append(painted(text, line[i].tone, colour));
      out.append(padding - before + 2, ' ');
    }
    out.erase(out.find_last_not_of(' ') + 1).append("\n");
  });
  return out;
}

std::string to_terminal(const Document& document, bool colour) {
  std::string out = terminal_lines(document.opening);
  for (const Table& table : document.tables) add_paragraph(out, to_terminal(table, colour));
  for (const auto& [heading, text] : document.remarks) {
    add_paragraph(out,
                  fmt::format("{}\n{}{}\n", painted(printable(heading.text), heading.tone, colour),
                              remark_indent, printable_lines(text, remark_indent)));
  }
  add_paragraph(out, terminal_lines(document.closing));
  return out;
}

std::string to_markdown(const Document& document) {
  std::string out = "## " + markdown_text(document.title) + '\n';
  add_paragraph(out, markdown_list(document.closing) + markdown_list(document.opening));
  for (const auto& [heading, text] : document.remarks) {
    // Indented text is a code block, in which nothing is markup.
    add_paragraph(out, fmt::format("{}\n\n{}{}\n", markdown_cell(heading), remark_indent,
                                   printable_lines(text, remark_indent)));
  }
  for (const Table& table : document.tables) add_paragraph(out, to_markdown(table));
  return out;
}

std::string to_csv(const Table& table) {
  std::string out;
  for_each_line(table, [&](const std::vector<Cell>& line) {
    for (const Cell& cell : line) out += csv_text(cell.text) + ',';
    out.back() = '\n';
  });
  return out;
}

}  // namespace onegpu::app
