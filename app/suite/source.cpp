#include "suite/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "model/text.hpp"
#include "suite/builtin.hpp"
#include "suite/limits.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

std::string read_all(std::istream& stream, const std::string& name) {
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (bytes.size() > limits::file_bytes) {
      throw InputError(fmt::format("{}: is larger than the limit of {} MiB a file", name,
                                   limits::file_bytes / limits::mebibyte));
    }
  }
  if (stream.bad()) throw InputError(fmt::format("{}: cannot be read", name));
  return bytes;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  if (!text.ends_with('\n')) text += '\n';
}

[[noreturn]] void refuse_missing(const std::string& path, std::string_view cause) {
  std::string message = fmt::format("cannot read {}: {}", shell_word(path), cause);
  if (path.find_first_of("/\\.") == std::string::npos) {
    message += ", and it is an " + unknown_word("built-in suite", path, builtin_suite_names());
  }
  throw InputError(message);
}

}  // namespace

Source make_source(std::string name, std::string bytes) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.find('\0') != std::string::npos) {
    throw InputError(fmt::format(
        "{}: is not UTF-8 text (a workbook, an archive or UTF-16?); save it as UTF-8", name));
  }
  if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  unify_line_ends(bytes);
  return {std::move(name), std::move(bytes), fs::path()};
}

Source open_source(const std::string& path) {
  if (path == "-") return make_source("stdin", read_all(std::cin, "stdin"));
  std::error_code ignored;
  const bool is_folder = fs::is_directory(path, ignored);
  if (is_folder || !fs::exists(path, ignored)) {
    if (auto builtin = open_builtin_suite(path)) return std::move(*builtin);
  }
  if (is_folder) refuse_missing(path, "it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse_missing(path, std::generic_category().message(errno));
  Source source = make_source(path, read_all(file, path));
  source.folder = fs::path(path).parent_path();
  return source;
}

std::string Place::text() const {
  return source == nullptr ? "" : fmt::format("{}:{}:{}", source->name, line, column);
}

Place Place::moved_by(std::size_t columns) const {
  return {source, line, column + static_cast<std::uint32_t>(columns)};
}

void fail(const Place& place, std::string_view message) {
  if (place.source == nullptr) throw InputError(std::string(message));
  throw InputError(fmt::format("{}: {}", place.text(), message));
}

void for_each_line(const Source& source,
                   const std::function<bool(std::string_view line, const Place&)>& visit) {
  std::string_view rest = source.text;
  for (Place place{&source}; !rest.empty(); ++place.line) {
    const std::string_view whole = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(whole.size() + 1, rest.size()));
    const std::string_view line = trim(whole);
    if (line.empty() || line.starts_with('#')) continue;
    if (!visit(line, place.moved_by(static_cast<std::size_t>(line.data() - whole.data())))) return;
  }
}

}  // namespace onegpu::app
