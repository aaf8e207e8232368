// Writing a file so that a reader finds all of the old one or all of the new one.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace onegpu::app {

/// A file could not be written. The message names it and the cause.
class WriteError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The path that stands for standard output.
inline constexpr std::string_view stdout_path = "-";

/// Throws WriteError if replace_file() is bound to fail. Leaves nothing behind.
void check_writable(const std::string& path);

/// Throws WriteError, with the old file intact.
void replace_file(const std::string& path, std::string_view content);

/// Throws InputError.
std::string read_text(const std::string& path);

}  // namespace onegpu::app
