#include "report/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "report/json.hpp"

namespace onegpu::app {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

bool is_number(std::string_view text) {
  double value = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
  return end == text.data() + text.size() && std::isfinite(value);
}

bool is_word_character(std::string_view text, std::size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

struct Character {
  std::size_t bytes, cells;
  utf8proc_int32_t code = 0;  ///< Only beyond ASCII.
};

Character first_character(std::string_view text) {
  if (static_cast<unsigned char>(text.front()) < 0x80) return {1, 1};
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t bytes = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  if (bytes < 1) return {1, 1};
  return {static_cast<std::size_t>(bytes), static_cast<std::size_t>(utf8proc_charwidth(code)),
          code};
}

/// The C1 controls, the separators of lines and paragraphs, and all of Unicode's Bidi_Control.
bool is_unicode_control(utf8proc_int32_t code) {
  return (code >= 0x80 && code <= 0x9f) || code == 0x61c || code == 0x200e || code == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/// How many bytes of the text go on a line of `width` cells: at least one character.
std::size_t line_length(std::string_view text, std::size_t width) {
  std::size_t at = 0;
  std::size_t last_break = 0;
  for (std::size_t used = 0; at < text.size();) {
    if (at > 0 && text[at - 1] != ' ' && (text[at] == ' ' || text[at - 1] == '/')) last_break = at;
    const Character next = first_character(text.substr(at));
    used += next.cells;
    if (used > width && next.cells > 0 && at > 0) return last_break > 0 ? last_break : at;
    at += next.bytes;
  }
  return at;
}

}  // namespace

std::string figure(double value) {
  if (value == 0 || !std::isfinite(value)) return fmt::format("{}", value);
  const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value))));
  return fmt::format("{:.{}f}", value, std::max(0, 2 - magnitude));
}

std::string duration(double microseconds) {
  if (microseconds >= 1e6) return figure(microseconds / 1e6) + " s";
  if (microseconds >= 1e3) return figure(microseconds / 1e3) + " ms";
  return figure(microseconds) + " us";
}

std::string escape_unicode_controls(std::string text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return text;
  std::string out;
  for (std::string_view rest = text; !rest.empty();) {
    const Character next = first_character(rest);
    if (is_unicode_control(next.code)) {
      out += fmt::format("\\u{:04x}", next.code);
    } else {
      out += rest.substr(0, next.bytes);
    }
    rest.remove_prefix(next.bytes);
  }
  return out;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string(text);
  std::string out;
  for (const char c : escape_unicode_controls(valid_utf8(text))) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '\n') {
      out += "\\n";
    } else if (code < 0x20 || code == 0x7f) {
      out += fmt::format("\\x{:02x}", code);
    } else {
      out += c;
    }
  }
  return out;
}

std::string printable_lines(std::string_view text, std::string_view indent) {
  std::string out;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    if (begin > 0) out.append("\n").append(indent);
    out += printable(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return out;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character next = first_character(text);
    width += next.cells;
    text.remove_prefix(next.bytes);
  }
  return width;
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width,
                                 std::string_view indent) {
  std::vector<std::string> lines;
  do {
    const std::string_view start = lines.empty() ? "" : indent;
    const std::size_t length = line_length(text, width - std::min(width, start.size()));
    lines.emplace_back(start).append(text.substr(0, length));
    text.remove_prefix(std::min(text.find_first_not_of(' ', length), text.size()));
  } while (!text.empty());
  return lines;
}

void add_paragraph(std::string& text, const std::string& paragraph) {
  if (!text.empty() && !paragraph.empty()) text += '\n';
  text += paragraph;
}

std::string markdown_text(std::string_view text) {
  const std::string line = printable(text);
  std::string out;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const bool inside_word = is_word_character(line, at - 1) && is_word_character(line, at + 1);
    if (is_one_of(c, "<>&")) {
      out += fmt::format("&#{};", static_cast<int>(c));
      continue;
    }
    if (is_one_of(c, "\\`*[]|~#$@") || (c == '_' && !inside_word)) out += '\\';
    out += c;
  }
  return out;
}

std::string csv_text(std::string_view text) {
  std::string field = valid_utf8(text);
  const std::size_t first = field.find_first_not_of(" \n");
  if (first != std::string::npos && is_one_of(field[first], "=+-@\t\r") && !is_number(field)) {
    field.insert(0, "'");
  }
  // Some spreadsheets split at semicolons and tabs as well.
  if (field.find_first_of(",;\t\"\r\n") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char c : field) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace onegpu::app
