#include "report/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/text.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view remark_indent = "    ";

Table without_empty_columns(const Table& table) {
  Table kept{.rows = std::vector<std::vector<Cell>>(table.rows.size())};
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (std::ranges::all_of(table.rows, [&](auto& row) { return row.at(column).text.empty(); })) {
      continue;
    }
    kept.columns.push_back(table.columns[column]);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      kept.rows[row].push_back(table.rows[row][column]);
    }
  }
  return kept;
}

/// The titles, then the rows.
std::vector<std::vector<Cell>> lines_of(const Table& table) {
  std::vector<std::vector<Cell>> lines(1);
  for (const Column& column : table.columns) lines.front().push_back({column.title});
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  return lines;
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

std::string to_markdown(const Table& whole) {
  const Table table = without_empty_columns(whole);
  if (table.columns.empty()) return {};
  std::string out;
  for (const auto& line : lines_of(table)) {
    const bool is_heading = out.empty();
    for (const Cell& cell : line) out += "| " + markdown_cell(cell) + ' ';
    out += "|\n";
    if (!is_heading) continue;
    for (const Column& column : table.columns) {
      out += column.align == Align::right ? "|--:" : "|---";
    }
    out += "|\n";
  }
  return out;
}

}  // namespace

std::string to_terminal(const Table& table, bool colour) {
  const Table shown = without_empty_columns(table);
  if (shown.columns.empty()) return {};
  auto lines = lines_of(shown);
  std::vector<std::size_t> widths(shown.columns.size());
  for (auto& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      line[i].text = printable(line[i].text);
      widths[i] = std::max(widths[i], display_width(line[i].text));
    }
  }
  std::string out;
  for (const auto& line : lines) {
    std::string text;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::string padding(widths[i] - display_width(line[i].text), ' ');
      const std::string cell = painted(line[i].text, line[i].tone, colour);
      text.append(shown.columns[i].align == Align::right ? padding + cell : cell + padding);
      text.append("  ");
    }
    out.append(text, 0, text.find_last_not_of(' ') + 1).append("\n");
  }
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
  for (const auto& line : lines_of(table)) {
    for (const Cell& cell : line) out += csv_text(cell.text) + ',';
    out.back() = '\n';
  }
  return out;
}

}  // namespace onegpu::app
