#include "suite/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/text.hpp"
#include "model/values.hpp"
#include "suite/table_header.hpp"
#include "suite/tool_commands.hpp"

namespace onegpu::app {
namespace {

/// rocBLAS logs one map a line, among other lines; a file that people write may spread them out.
bool has_spread_rocblas_maps(const Source& source) {
  bool spread = false;
  for_each_line(source, [&](std::string_view line, const Place&) {
    spread = line.find(rocblas_function_key) != std::string_view::npos &&
             (line.find('{') == std::string_view::npos || line.find('}') == std::string_view::npos);
    return !spread;
  });
  return spread;
}

void read_rocblas(const Source& source, Loader& loader) {
  (has_spread_rocblas_maps(source) ? read_yaml : read_log)(source, loader);
}

constexpr auto formats = std::to_array<Format>({
    {"yaml", read_yaml},
    {"json", read_json},
    {"csv", read_table},
    {"tsv", read_table},
    {"deepbench", read_table},
    {"benchdnn", read_benchdnn},
    {"miopen", read_log},
    {"rocblas", read_rocblas},
    {"hipblaslt", read_log},
});

bool any_line(const Source& source, bool (*test)(std::string_view)) {
  bool found = false;
  for_each_line(source, [&](std::string_view line, const Place&) {
    found = test(line);
    return !found;
  });
  return found;
}

std::string_view first_line(const Source& source) {
  std::string_view first;
  for_each_line(source, [&](std::string_view line, const Place&) {
    first = line;
    return false;
  });
  return first;
}

bool starts_suite_section(std::string_view line) {
  const std::string key = canonical_word(line.substr(0, std::min<std::size_t>(line.find(':'), 16)));
  return line.find(':') != std::string_view::npos && (key == "cases" || key == "include");
}

bool starts_as_json(std::string_view text) {
  const std::size_t content = text.find_first_not_of(" \t\n[{");
  return content != std::string_view::npos && text[content] == '"' &&
         text.substr(0, content).find('{') != std::string_view::npos;
}

/// Empty if the content leaves doubt.
std::string_view format_by_content(const Source& source) {
  const std::string_view first = first_line(source);
  if (starts_as_json(source.text)) return "json";
  if (any_line(source, starts_suite_section)) return "yaml";
  const auto header = find_header(source);
  // Our own CSV reports quote the commands that they could not run.
  if (header && lower_case(first.substr(0, 8)).starts_with("id") && header->place.line == 1)
    return "csv";
  if (any_line(source, is_log_line)) return "rocblas";
  if (first.starts_with("- ") || first.starts_with("---") || first.find_first_of("[{") == 0)
    return "yaml";
  if (is_benchdnn_line(first)) return "benchdnn";
  return header ? "csv" : "";
}

}  // namespace

std::vector<std::string_view> format_names() {
  std::vector<std::string_view> names;
  for (const Format& format : formats) names.push_back(format.name);
  return names;
}

const Format& format_named(std::string_view name) {
  return formats.at(parse_choice(name, format_names()));
}

const Format& detect_format(const Source& source) {
  const std::string extension = lower_case(std::filesystem::path(source.name).extension().string());
  if (extension == ".csv" || extension == ".tsv") return format_named("csv");
  if (extension == ".json") return format_named("json");
  if (extension == ".yaml" || extension == ".yml" || first_line(source).empty()) {
    const bool is_log = first_line(source).find(rocblas_function_key) != std::string_view::npos;
    return format_named(is_log ? "rocblas" : "yaml");
  }
  const std::string_view name = format_by_content(source);
  if (name.empty()) {
    throw InputError(
        fmt::format("{}: cannot tell what kind of file this is; name it with --from {}",
                    source.name, fmt::join(format_names(), "|")));
  }
  return format_named(name);
}

}  // namespace onegpu::app
