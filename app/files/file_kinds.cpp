#include "files/file_kinds.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "files/files.hpp"

namespace onegpu::app {
namespace {

/// A file of the kind starts in one of these ways, and has all of these marks.
struct Signature {
  FileKind kind;
  std::string_view name;
  std::array<std::string_view, 3> starts;
  std::array<std::string_view, 2> marks;
};

constexpr std::string_view versioned = R"("schema_version":)";

constexpr auto signatures = std::to_array<Signature>({
    {FileKind::report_json, "a JSON report", {"{"}, {versioned, R"("results":)"}},
    {FileKind::report_csv, "a CSV report", {"id,name,op,mode,"}},
    // A gated report holds a comparison too, but starts otherwise.
    {FileKind::comparison_json, "a comparison in JSON", {"{\n \"comparison_version\":"}},
    {FileKind::comparison_csv, "a comparison in CSV", {"id,name,verdict,"}},
    {FileKind::history_json, "a history", {"{"}, {R"("history_version":)"}},
    {FileKind::overview_csv, "a CSV table of devices", {"row,device,driver,"}},
    {FileKind::junit, "a JUnit report of ours", {"<?xml"}, {R"(<testsuites name="onegpu-bench")"}},
    {FileKind::benchmark_json,
     "a benchmark file of ours",
     {"{\n \"context\": {\"json_schema_version\":"}},
    {FileKind::markdown,
     "a Markdown report",
     {"## onegpu-bench", "## Gate ", "## No gate"},
     {"\n\n- "}},
    {FileKind::page, "a page of ours", {"<!doctype html>"}, {"<title>onegpu-bench: "}},
    {FileKind::tuning, "a tuning file", {"{"}, {versioned, R"("devices":)"}},
    {FileKind::profile, "a profile", {"{"}, {versioned, R"("cycles_per_us":)"}},
    {FileKind::timings, "a file of timings", {"{"}, {R"("capabilities":)", R"("times":)"}},
    {FileKind::survey, "a survey", {"{\n \"survey\":"}},
    {FileKind::job_list, "a list of jobs", {"{\n \"jobs\": ["}},
    {FileKind::tensor, "a .npy file", {"\x93NUMPY"}},
    {FileKind::picture, "a PNG picture", {"\x89PNG"}},
});

const Signature& signature_of(FileKind kind) {
  return *std::ranges::find(signatures, kind, &Signature::kind);
}

std::string start_of(const std::string& path) {
  std::string bytes(64, '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

std::size_t occurrences(std::string_view text, std::string_view mark) {
  std::size_t count = 0;
  for (auto at = text.find(mark); at != std::string_view::npos; at = text.find(mark, at + 1)) {
    ++count;
  }
  return count;
}

}  // namespace

std::string_view name(FileKind kind) { return signature_of(kind).name; }

bool is_of_kind(const std::string& path, FileKind kind) {
  const Signature& signature = signature_of(kind);
  const std::string start = start_of(path);
  const auto fits = [&](std::string_view way) { return !way.empty() && start.starts_with(way); };
  if (std::ranges::none_of(signature.starts, fits)) return false;
  if (signature.marks.front().empty()) return true;
  // It has the marks of a report, a profile and timings, and none of them may take its place.
  if (is_of_kind(path, FileKind::survey)) return false;
  const std::string text = read_text(path);
  return std::ranges::all_of(
      signature.marks, [&](std::string_view mark) { return text.find(mark) != std::string::npos; });
}

bool holds_measurements(const std::string& path, FileKind kind) {
  const std::string text = read_text(path);
  const auto has_any = [&](std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks, [&](auto mark) { return occurrences(text, mark) > 0; });
  };
  switch (kind) {
    case FileKind::report_json:
      return has_any({R"("verification":)", R"("timing":)", R"("status":"error")"});
    case FileKind::report_csv:
      return has_any({",passed,", ",failed,", ",unverified,", ",error,"});
    case FileKind::markdown:
      return !text.starts_with("## onegpu-bench\n") ||
             has_any({"| passed |", "| unverified |", "| **"});
    case FileKind::junit:  // A case that did not run is skipped, and took no time.
      return occurrences(text, "<testcase ") > occurrences(text, "0.000000000\">\n      <skipped");
    case FileKind::benchmark_json:
      return has_any({R"("real_time":)"});
    default:
      return true;
  }
}

}  // namespace onegpu::app
