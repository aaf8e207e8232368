// Small jobs on users' text.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace onegpu::app {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_utf8(std::string_view text);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// The trimmed parts between separators, the empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The form in which keys and choices are compared: " Trans-A" and "trans a" give "trans_a".
std::string canonical_word(std::string_view text);

/// The text in quotes for a message: shortened, and with no control character.
std::string in_quotes(std::string_view text);

/// At most `most` bytes, with "..." for the middle. It keeps more of the end, in which the names of
/// layers differ.
std::string shortened(std::string_view text, std::size_t most);

/// "unknown KIND 'WORD'", with a valid word if one is near and, if they are few, all of them.
std::string unknown_word(std::string_view kind, std::string_view word,
                         std::span<const std::string_view> valid);

/// As in "1 case" and "2 cases".
std::string count_of(std::size_t count, std::string_view noun);

/// One word for a POSIX shell.
std::string shell_word(std::string_view text);

/// Whether all of `text` fits `pattern`, in which * is any text and ? any one byte.
bool matches_glob(std::string_view pattern, std::string_view text);

}  // namespace onegpu::app
