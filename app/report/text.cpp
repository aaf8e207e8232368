#include "report/text.hpp"

#include <fmt/format.h>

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

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string(text);
  std::string out;
  for (const char c : valid_utf8(text)) {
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
