// The tokens of a CUDA or OpenCL source. Nothing is preprocessed.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace onegpu::app {

/// A view into the source: a name, a literal, one other character, or all of a # directive.
using Token = std::string_view;
using Tokens = std::span<const Token>;

/// Without the comments.
std::vector<Token> tokens_of(std::string_view source);

bool is_name(Token token);
inline bool is_directive(Token token) { return token.starts_with('#'); }

bool contains(Tokens tokens, Token wanted);

/// Past the bracket that closes the one at `open`, which may be the < of a template.
std::size_t past_brackets(Tokens tokens, std::size_t open);

}  // namespace onegpu::app
