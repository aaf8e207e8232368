// Reports as JSON, in the format of reports/report.schema.json.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/report.hpp"

namespace onegpu::app {

inline constexpr int report_schema_version = 1;

/// On one line, as a report has it.
std::string to_json(const Result& result);
std::string to_json(std::span<const LayerUse> uses);
/// `comparison` is the JSON text of the gate's verdicts on this run, if there are any.
std::string to_json(const Report& report, std::string_view comparison = {});

/// Ignores unknown keys. Throws InputError, naming `source`, for no report or a newer schema.
Report parse_report(std::string_view text, const std::string& source);

/// As parse_report(), from a file.
Report read_report(const std::string& path);

/// With U+FFFD for what is not UTF-8, as the JSON has it.
std::string valid_utf8(std::string_view text);

}  // namespace onegpu::app
