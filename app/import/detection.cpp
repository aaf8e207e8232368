#include "import/detection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <string>

#include "import/ggml/gguf_header.hpp"
#include "import/importer.hpp"
#include "import/log/log.hpp"
#include "import/onednn/benchdnn.hpp"
#include "import/onnx/onnx.hpp"
#include "import/pytorch_trace.hpp"
#include "import/rocblas/result_table.hpp"
#include "import/rocblas/yaml.hpp"
#include "import/table/header.hpp"
#include "model/text.hpp"
#include "suite/binary_files.hpp"
#include "suite/limits.hpp"

namespace onegpu::app {
namespace {

/// Its reader takes every kind of log, and rocBLAS's YAML in any form.
constexpr std::string_view any_log = "rocblas";

/// A log may have runs of NUL bytes, which are left out.
Source text_of_start(std::string_view bytes) {
  std::string text(bytes);
  std::erase(text, '\0');
  return make_source("", std::move(text));
}

/// NULs that stand alone, as in UTF-16, or many control characters that no terminal is sent.
bool looks_binary(std::string_view bytes) {
  std::size_t odd = 0;
  for (std::size_t i = 1; i < bytes.size(); ++i) {
    const auto c = static_cast<unsigned char>(bytes[i]);
    const bool is_control = c < ' ' && (c < '\a' || c > '\r') && c != '\x1B';
    if (is_control && (c != 0 || bytes[i - 1] != 0)) ++odd;
  }
  return odd * 50 > bytes.size();
}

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

/// What a file's start proves it to be. Empty if it proves nothing.
std::string_view certain_format(const Source& start, std::string_view extension) {
  const std::string_view first = first_line(start);
  if (extension == ".csv" || extension == ".tsv") {
    const bool is_log =
        any_line(start, is_result_header) || (!find_header(start) && has_call(start));
    return is_log ? any_log : "csv";
  }
  if (extension == ".yaml" || extension == ".yml") {
    return names_blas_function(first) && !first.starts_with("cases") ? any_log : "yaml";
  }
  if (extension == ".json" || starts_as_json(start.text)) {
    return is_pytorch_trace(start.text) ? "pytorch" : "json";
  }
  if (any_line(start, starts_suite_section)) return "yaml";
  // Our own CSV reports quote the commands that they could not run.
  if (lower_case(first.substr(0, 2)) == "id") {
    if (const auto header = find_header(start); header && header->place.line == 1) return "csv";
  }
  return has_call(start) ? any_log : "";
}

/// What the file is if it is no log. Empty if it looks like nothing.
std::string_view likely_format(const Source& start) {
  const std::string_view first = first_line(start);
  if (any_line(start, has_benchdnn_command)) return "benchdnn";
  if (first.starts_with("- ") || first.starts_with("---") || first.find_first_of("[{") == 0) {
    return "yaml";
  }
  if (is_benchdnn_line(first)) return "benchdnn";
  return find_header(start) ? "csv" : "";
}

/// For a long file whose start has no call: a log may begin like anything else.
bool has_later_call(InputFile& file) {
  if (file.size() > limits::file_bytes) return true;  // Nothing else may be so large.
  const std::string_view all = file.peek(limits::file_bytes + 1);
  return all.size() > limits::file_bytes || has_call(text_of_start(all));
}

}  // namespace

std::string_view detect_format(InputFile& file) {
  const std::string& name = file.source().name;
  const std::string extension = lower_case(std::filesystem::path(name).extension().string());
  const std::string bytes(file.peek(limits::mebibyte));
  if (bytes.starts_with(gguf_signature)) return "gguf";
  refuse_known_binary(name, bytes);
  if (extension == ".gguf") return "gguf";
  if (extension == ".onnx" || starts_as_onnx(bytes)) return "onnx";

  const Source start = text_of_start(bytes);
  const std::string_view certain = certain_format(start, extension);
  if (looks_binary(bytes) && (certain != any_log || looks_binary(bytes.substr(0, 64)))) {
    refuse_binary(name, bytes);
  }
  if (!certain.empty()) return certain;
  const std::string_view likely = likely_format(start);
  const bool is_long = bytes.size() == limits::mebibyte;
  if (is_long && (likely.empty() || has_later_call(file))) return any_log;
  if (!likely.empty()) return likely;
  if (bytes.find('\0') != std::string::npos) refuse_binary(name, bytes);
  if (first_line(start).empty()) return "yaml";
  throw InputError(fmt::format("{}: cannot tell what kind of file this is; name it with --from {}",
                               name, fmt::join(format_names(), "|")));
}

}  // namespace onegpu::app
