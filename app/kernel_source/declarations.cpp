#include "kernel_source/declarations.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

namespace onegpu::app {
namespace {

/// Brackets after one of these hold no parameters.
constexpr auto attributes =
    std::to_array<Token>({"__attribute__", "__declspec", "__launch_bounds__", "__maxnreg__",
                          "__cluster_dims__", "__align__", "alignas", "decltype"});
/// One of these precedes a function's body. The last ends a constructor's initialisers.
constexpr auto before_a_body = std::to_array<Token>({")", "const", "noexcept", "override", "}"});
/// Those that can stand where a declared name does.
constexpr auto keywords =
    std::to_array<Token>({"template", "struct", "class", "union", "enum", "operator", "const",
                          "void", "bool", "char", "int", "long", "float", "double"});

bool opens(Token token) { return token == "(" || token == "[" || token == "{"; }

/// Reads the declaration that the tokens start with.
Declaration first_of(Tokens tokens) {
  Declaration found;
  bool in_value = false;
  bool has_arrow = false;
  std::size_t i = 0;
  while (i < tokens.size() && tokens[i] != "}") {
    const Token token = tokens[i];
    const Token before = i > 0 ? tokens[i - 1] : ";";
    const bool is_bracket = opens(token) || (token == "<" && before == "template");
    const std::size_t at = std::exchange(i, is_bracket ? past_brackets(tokens, i) : i + 1);
    if (token == ";") break;
    if (token == "=" && !contains(found.head, "operator")) in_value = true;
    if (token == ",") in_value = false;
    if (in_value) continue;
    has_arrow = has_arrow || (token == ">" && before == "-");
    if (token == "(" && found.parameters_at == 0 && !contains(attributes, before)) {
      found.parameters_at = at;
    }
    if (!is_bracket) found.head.push_back(token);
    if (token != "{") continue;
    found.body_at = at;
    found.defines_function =
        found.parameters_at > 0 && (has_arrow || contains(before_a_body, before));
    if (found.defines_function) break;
  }
  found.tokens.assign(tokens.begin(), tokens.begin() + static_cast<std::ptrdiff_t>(i));
  return found;
}

/// Of `namespace a {` or `extern "C" {`, if the tokens start with that. Else 0.
std::size_t length_of_opening(Tokens tokens) {
  if (tokens.size() > 2 && tokens[0] == "extern" && tokens[2] == "{") return 3;
  if (tokens[0] != "namespace") return 0;
  const auto end = std::ranges::find_if(tokens, [](Token t) { return t == "{" || t == "="; });
  return end != tokens.end() && *end == "{" ? static_cast<std::size_t>(end - tokens.begin()) + 1
                                            : 0;
}

bool starts_with_access_label(Tokens tokens) {
  constexpr auto labels = std::to_array<Token>({"public", "protected", "private"});
  return tokens.size() > 1 && tokens[1] == ":" && contains(labels, tokens[0]);
}

}  // namespace

NameSet Declaration::names() const {
  constexpr auto followers = std::to_array<Token>({"(", "[", "{", "=", ";", ",", ":", "<", ")"});
  const bool is_enum = contains(head, "enum");
  const bool is_typedef = contains(head, "typedef");
  NameSet found;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    // An enumerator and the name of a pointer to a function stand in brackets.
    const bool is_outside = std::ranges::count(head, tokens[i].data(), &Token::data) > 0;
    const bool is_candidate = is_outside || is_enum || (is_typedef && tokens[i + 1] == ")");
    const bool is_scope = i + 2 < tokens.size() && tokens[i + 1] == ":" && tokens[i + 2] == ":";
    const bool is_declared = is_enum || (contains(followers, tokens[i + 1]) && !is_scope);
    if (is_candidate && is_declared && is_name(tokens[i]) && !contains(keywords, tokens[i])) {
      found.insert(tokens[i]);
    }
  }
  return found;
}

std::vector<Declaration> declarations_in(Tokens tokens) {
  std::vector<Token> code;
  std::ranges::remove_copy_if(tokens, std::back_inserter(code), is_directive);
  std::vector<Declaration> all;
  std::vector<std::string> scopes{""};
  for (Tokens rest = code; !rest.empty();) {
    std::size_t length = length_of_opening(rest);
    if (length > 0) {
      std::string name;
      for (const Token token : rest.subspan(1, length - 2)) name += token;
      const bool is_named = rest[0] == "namespace" && !name.empty();
      scopes.push_back(scopes.back() + (is_named ? name + "::" : ""));
    } else if (rest[0] == "}") {
      length = 1;
      if (scopes.size() > 1) scopes.pop_back();
    } else if (starts_with_access_label(rest)) {
      length = 2;
    } else {
      all.push_back(first_of(rest));
      all.back().scope = scopes.back();
      length = all.back().tokens.size();
    }
    rest = rest.subspan(length);
  }
  return all;
}

std::multimap<Token, std::vector<Token>> macros_in(Tokens tokens) {
  std::multimap<Token, std::vector<Token>> macros;
  for (const Token token : tokens) {
    if (!is_directive(token)) continue;
    // The # of a macro's body would start a directive again.
    std::vector<Token> words = tokens_of(token.substr(1));
    while (!words.empty() && is_directive(words.back())) {
      const std::vector<Token> more = tokens_of(words.back().substr(1));
      words.pop_back();
      words.insert(words.end(), more.begin(), more.end());
    }
    if (words.size() > 1 && words[0] == "define") {
      macros.emplace(words[1], std::vector(words.begin() + 2, words.end()));
    }
  }
  return macros;
}

}  // namespace onegpu::app
