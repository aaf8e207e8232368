// The kinds of file that the program writes, and how one that is there already is recognised.
#pragma once

#include <string>
#include <string_view>

namespace onegpu::app {

enum class FileKind {
  report_json,
  report_csv,
  comparison_json,
  comparison_csv,
  history_json,
  overview_csv,
  junit,
  benchmark_json,
  markdown,
  page,
  tuning,
  profile,
  timings,
  survey,
  job_list,
  tensor,
  picture,
};

/// As in "a JSON report".
std::string_view name(FileKind kind);

/// By the file's content, whatever its name. Both throw InputError if it cannot be read.
bool is_of_kind(const std::string& path, FileKind kind);

/// Whether a report in that format tells of a case that ran. One of --dry-run does not.
bool holds_measurements(const std::string& path, FileKind kind);

}  // namespace onegpu::app
