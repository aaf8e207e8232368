// The lines of a log, one at a time.
#pragma once

#include <functional>
#include <string_view>

#include "suite/input_file.hpp"

namespace onegpu::app {

struct LogLine {
  /// As plain_line() gives it, and trimmed; empty for a comment. After a backslash at its end come
  /// a line feed and the next line.
  std::string_view text;
  Place place;
  bool is_cut = false;  ///< It ends in NUL bytes, which a crash or a rotated log leaves.
};

/// Throws InputError for a line that is beyond the limit.
void for_each_log_line(InputFile& file, const std::function<void(const LogLine&)>& visit);

}  // namespace onegpu::app
