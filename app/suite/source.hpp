// The text of a file, and places in it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "model/case.hpp"

namespace onegpu::app {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Source {
  std::string name;  ///< As messages show it.
  std::string text;  ///< With no byte-order mark, and every line ending in a line feed.
  std::optional<std::filesystem::path> folder;  ///< What its paths start from; none if built in.
};

/// Throws InputError for what is no text.
Source make_source(std::string name, std::string bytes);

/// Reads a file, standard input for "-", or else the built-in suite of that name.
Source open_source(const std::string& path);

/// Lines and columns count from 1; line 0 is the whole of a file that has no lines. Without a
/// source, the place is the command line.
struct Place {
  const Source* source = nullptr;
  std::uint32_t line = 1, column = 1;

  /// As in "suite.yaml:3:14"; empty for the command line.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Place moved_by(std::size_t columns) const;
};

/// A piece of text, and where it stands.
struct Word {
  std::string text;
  Place place;
};

/// Throws InputError, with the place before the message.
[[noreturn]] void fail(const Place& place, std::string_view message);

/// The run as a whole is beyond a limit, so it is no use to go on with the next row.
class LimitError : public InputError {
 public:
  using InputError::InputError;
};

/// As fail(), with a LimitError.
[[noreturn]] void fail_at_limit(const Place& place, std::string_view message);

/// The result of `parse(word.text)`, with the place and `what` put before its InputError.
template <typename Parse>
auto parse_at(const Word& word, std::string_view what, const Parse& parse) {
  try {
    return parse(word.text);
  } catch (const InputError& error) {
    fail(word.place, std::string(what) + ": " + error.what());
  }
}

/// Visits each line that is neither blank nor a # comment, trimmed, while `visit` returns true.
void for_each_line(const Source& source,
                   const std::function<bool(std::string_view line, const Place&)>& visit);

}  // namespace onegpu::app
