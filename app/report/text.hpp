// Figures as text, and users' text made harmless for each kind of output.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace onegpu::app {

/// Three or more significant digits and no exponent: 0.0123, 12.3, 12345.
std::string figure(double value);

/// As in "12.3 us", "4.56 ms" or "1.20 s".
std::string duration(double microseconds);

/// Spells out the characters beyond ASCII that steer a terminal or reorder text, as in \u202e.
/// Within quotes, JSON and YAML read that as the character itself.
std::string escape_unicode_controls(std::string text);

/// Valid UTF-8 on one line: control characters are spelled out, as in \n, \x1b and \u009b.
std::string printable(std::string_view text);

/// printable() for each line, and `indent` before every line but the first.
std::string printable_lines(std::string_view text, std::string_view indent);

/// In the cells of a terminal, where a combining mark takes none and a wide character two.
std::size_t display_width(std::string_view text);

/// Lines of at most `width` cells, broken at a space or after a slash where there is one. All but
/// the first start with `indent`. The text must be printable.
std::vector<std::string> wrapped(std::string_view text, std::size_t width, std::string_view indent);

/// Appends it after an empty line, unless either is empty.
void add_paragraph(std::string& text, const std::string& paragraph);

std::string markdown_text(std::string_view text);

/// One field. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_text(std::string_view text);

}  // namespace onegpu::app
