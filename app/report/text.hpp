// Figures as text, and users' text made harmless for each kind of output.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace onegpu::app {

/// Three or more significant digits and no exponent: 0.0123, 12.3, 12345.
std::string figure(double value);

/// As in "12.3 us", "4.56 ms" or "1.20 s".
std::string duration(double microseconds);

/// As in "1 case" and "2 cases".
std::string count_of(std::size_t count, std::string_view noun);

/// Valid UTF-8 on one line: control characters are spelled out, as in \n and \x1b.
std::string printable(std::string_view text);

/// printable() for each line, and `indent` before every line but the first.
std::string printable_lines(std::string_view text, std::string_view indent);

std::string markdown_text(std::string_view text);

/// One field. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_text(std::string_view text);

}  // namespace onegpu::app
