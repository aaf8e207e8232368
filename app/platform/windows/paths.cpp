#include "platform/paths.hpp"

#include <windows.h>

#include "platform/file_request.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

/// Absolute and without dots. Empty if the text is no path.
fs::path full_path(const fs::path& path) {
  std::wstring full(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  full.resize(GetFullPathNameW(path.c_str(), full.size(), full.data(), nullptr));
  return full;
}

fs::path without_links(const fs::path& path) {
  FileRequest request;
  if (request.attempt(uv_fs_realpath, path.string().c_str()) == 0) {
    return static_cast<const char*>(request.ptr);
  }
  return path.has_relative_path() ? without_links(path.parent_path()) / path.filename() : path;
}

}  // namespace

bool names_open_file(std::string_view path) {
  return full_path(path).native().starts_with(LR"(\\.\)");  // Devices and pipes are there.
}

fs::path real_path(const fs::path& path, std::error_code& error) {
  const fs::path full = full_path(path);
  error = full.empty() ? std::make_error_code(std::errc::invalid_argument) : std::error_code();
  return without_links(full);
}

fs::path case_folded(const fs::path& path) {
  std::wstring text = path.native();
  return CharLowerW(text.data());
}

}  // namespace onegpu::app
