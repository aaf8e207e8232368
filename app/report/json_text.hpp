// JSON text as all of the tool's files have it.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace onegpu::app {

using Json = nlohmann::ordered_json;

inline Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

/// On one line.
std::string compact(const Json& value);

/// One line for each key of the object, and for each object in an array: short, and easy to diff.
std::string by_lines(const Json& object);

/// Throws InputError, which starts with `complaint`.
Json parse_json(std::string_view text, const std::string& complaint);

}  // namespace onegpu::app
