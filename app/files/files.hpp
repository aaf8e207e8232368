// Writing a file so that a reader finds all of the old one or all of the new one.
#pragma once

#include <cstddef>
#include <optional>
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

/// The same for a path that is_replaceable(), and the new file outlasts a machine that stops.
void replace_file_durably(const std::string& path, std::string_view content);

/// False for no path, standard output, a pipe and a device.
bool is_replaceable(const std::string& path);

/// True for standard output if that is a terminal, and for a device such as /dev/tty.
bool is_terminal(const std::string& path);

/// The path with a suffix. That of a link lies beside the link's target.
std::string sibling(const std::string& path, std::string_view suffix);

/// Copies the file, if there is one, to FILE.previous, or else to the first free FILE.previous.N.
/// Returns the copy's path. Throws WriteError.
std::optional<std::string> keep_beside(const std::string& path);

/// Twice what a report of 100,000 cases takes if each has the most samples of the stopping rule.
inline constexpr std::size_t read_limit = std::size_t{1} << 30;

/// Throws InputError, also for more than read_limit bytes.
std::string read_text(const std::string& path);

/// The same, but a zero byte, which no JSON has, is refused as soon as it is read.
std::string read_json_text(const std::string& path);

}  // namespace onegpu::app
