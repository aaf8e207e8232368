#include "report/outputs.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "model/case.hpp"
#include "report/formats.hpp"
#include "report/json.hpp"
#include "report/table.hpp"

namespace onegpu::app {
namespace {

constexpr std::array path_members{&OutputPaths::json,     &OutputPaths::csv,
                                  &OutputPaths::junit,    &OutputPaths::benchmark_json,
                                  &OutputPaths::markdown, &OutputPaths::html};

std::filesystem::path identity_of(const std::string& path) {
  std::error_code unresolved;
  const auto resolved =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path), unresolved);
  return unresolved ? std::filesystem::path(path) : resolved;
}

}  // namespace

std::vector<std::string> paths_of(const OutputPaths& paths) {
  std::vector<std::string> given;
  for (const auto member : path_members) {
    if (!(paths.*member).empty()) given.push_back(paths.*member);
  }
  return given;
}

bool writes_to_stdout(const OutputPaths& paths) {
  return std::ranges::any_of(path_members,
                             [&](auto member) { return paths.*member == stdout_path; });
}

void check_outputs(const OutputPaths& paths, std::span<const std::string> inputs) {
  std::set<std::filesystem::path> taken;
  for (const auto member : path_members) {
    const std::string& path = paths.*member;
    if (path.empty()) continue;
    const auto file = identity_of(path);
    if (std::ranges::any_of(inputs,
                            [&](auto& in) { return !in.empty() && identity_of(in) == file; })) {
      throw InputError("the output " + path + " would replace an input");
    }
    if (!taken.insert(file).second) {
      throw InputError("two outputs go to " + (path == stdout_path ? "standard output" : path));
    }
    check_writable(path);
  }
}

void write_outputs(std::initializer_list<Output> outputs) {
  std::string failures;
  for (const auto& [path, content] : outputs) {
    try {
      if (!path.empty()) replace_file(path, content());
    } catch (const WriteError& error) {
      failures.append(failures.empty() ? "" : "; ").append(error.what());
    }
  }
  if (!failures.empty()) throw WriteError(failures);
}

void write_outputs(const Report& report, const OutputPaths& paths) {
  write_outputs({{paths.json, [&] { return to_json(report); }},
                 {paths.csv, [&] { return to_csv(report); }},
                 {paths.junit, [&] { return to_junit(report); }},
                 {paths.benchmark_json, [&] { return to_benchmark_json(report); }},
                 {paths.markdown, [&] { return to_markdown(to_document(report)); }}});
}

OutputPaths for_device(const OutputPaths& paths, std::uint32_t device_index) {
  if (writes_to_stdout(paths)) {
    throw InputError("--device all writes one report a device, so give a file name in place of -");
  }
  OutputPaths numbered;
  for (const auto member : path_members) {
    std::filesystem::path path = paths.*member;
    if (path.empty()) continue;
    const std::string extension = std::to_string(device_index) + path.extension().string();
    numbered.*member = path.replace_extension(extension).string();
  }
  return numbered;
}

}  // namespace onegpu::app
