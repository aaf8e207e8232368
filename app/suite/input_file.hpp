// A file that is being read. Only what its reader asks for is in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "suite/source.hpp"

namespace onegpu::app {

/// Every function throws InputError.
class InputFile {
 public:
  /// A file, standard input for "-", or else the built-in suite of that name.
  explicit InputFile(const std::string& path);
  /// A file whose bytes are the source's text.
  explicit InputFile(Source source);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  /// For names and places. It has no text until whole_text() is called.
  [[nodiscard]] const Source& source() const { return source_; }
  /// In bytes. Absent for a pipe, and for all else that cannot be opened again by its name.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
  [[nodiscard]] std::uint64_t bytes_taken() const { return taken_; }

  // Each of these views lasts until the next call, and is shorter only at the file's end.

  /// The next bytes, which stay to be taken.
  std::string_view peek(std::size_t bytes);
  std::string_view take(std::size_t bytes);
  /// As many bytes as are convenient; none at the end.
  std::string_view take_block();

  /// All of the file, as make_source() gives it.
  const Source& whole_text();

 private:
  void adopt(Source source);

  Source source_;
  std::ifstream file_;
  std::istream* stream_ = nullptr;  ///< Null if all bytes are in the buffer.
  std::optional<std::uint64_t> size_;
  std::string buffer_;
  std::size_t next_ = 0;  ///< In the buffer.
  std::uint64_t taken_ = 0;
};

}  // namespace onegpu::app
