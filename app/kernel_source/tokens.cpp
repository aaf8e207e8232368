#include "kernel_source/tokens.hpp"

#include <algorithm>
#include <string>

#include "model/text.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view white_space = " \t\r\n\f\v";

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

// Each of these gives the length of what `text` starts with.

std::size_t through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

/// 0 if there is none.
std::size_t comment_length(std::string_view text) {
  if (text.starts_with("/*")) return through(text, "*/", 2);
  return text.starts_with("//") ? std::min(text.find('\n'), text.size()) : 0;
}

std::size_t quoted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return std::min(end < text.size() && text[end] == text[0] ? end + 1 : end, text.size());
}

std::size_t raw_string_length(std::string_view text) {
  const std::size_t open = std::min(text.find('('), text.size());
  return through(text, ")" + std::string(text.substr(2, open - 2)) + "\"", open);
}

std::size_t directive_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '\n') {
    const std::string_view rest = text.substr(end);
    if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      end += through(rest, "\n", 0);
    } else {
      end += rest[0] == '"' ? quoted_length(rest) : std::max<std::size_t>(comment_length(rest), 1);
    }
  }
  return end;
}

/// A number may have separators, as 1'000 does.
std::size_t word_length(std::string_view text) {
  const auto goes_on = [&](char c) {
    return is_letter(c) || is_digit(c) || (is_digit(text[0]) && (c == '\'' || c == '.'));
  };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, goes_on) - text.begin());
}

std::size_t token_length(std::string_view text) {
  if (text[0] == '#') return directive_length(text);
  if (text.starts_with("R\"")) return raw_string_length(text);
  if (text[0] == '"' || text[0] == '\'') return quoted_length(text);
  return std::max<std::size_t>(word_length(text), 1);
}

}  // namespace

std::vector<Token> tokens_of(std::string_view source) {
  std::vector<Token> tokens;
  while (!source.empty()) {
    std::size_t length =
        white_space.find(source[0]) == std::string_view::npos ? comment_length(source) : 1;
    if (length == 0) {
      length = token_length(source);
      tokens.push_back(source.substr(0, length));
    }
    source.remove_prefix(length);
  }
  return tokens;
}

bool is_name(Token token) { return is_letter(token.front()); }

bool contains(Tokens tokens, Token wanted) { return std::ranges::count(tokens, wanted) > 0; }

std::size_t past_brackets(Tokens tokens, std::size_t open) {
  const bool is_template = tokens[open] == "<";
  int depth = 0;
  int angles = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    const Token token = tokens[i];
    if (token == "(" || token == "[" || token == "{") ++depth;
    if (token == ")" || token == "]" || token == "}") --depth;
    if (is_template && depth == 0) angles += (token == "<" ? 1 : 0) - (token == ">" ? 1 : 0);
    if (depth <= 0 && angles <= 0) return i + 1;
  }
  return tokens.size();
}

}  // namespace onegpu::app
