// Cuts a source into its declarations, by brackets and semicolons alone.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "kernel_source/tokens.hpp"

namespace onegpu::app {

using NameSet = std::set<std::string_view>;

struct Declaration {
  std::vector<Token> tokens;  ///< All of it, less any directives.
  /// What stands outside brackets before its body or its value, as in: const float a, b.
  std::vector<Token> head;
  std::string scope;              ///< Its namespaces, as in "outer::inner::".
  std::size_t parameters_at = 0;  ///< The ( after a function's name, or else 0.
  std::size_t body_at = 0;        ///< The { of a function or a type, or else 0.
  bool defines_function = false;

  /// Those that it may declare, among others.
  [[nodiscard]] NameSet names() const;
};

/// Those inside namespaces and extern "C" blocks too. It serves for a class's members as well.
std::vector<Declaration> declarations_in(Tokens tokens);

/// The macros that the directives among the tokens define, each with the tokens that follow it.
std::multimap<Token, std::vector<Token>> macros_in(Tokens tokens);

}  // namespace onegpu::app
