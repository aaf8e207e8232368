#include "kernel_source/signatures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace onegpu::app {
namespace {

WrittenParameter parameter_of(Tokens tokens) {
  const auto end = std::ranges::find_if(tokens, [](Token t) { return t == "[" || t == "="; });
  const Tokens declared(tokens.begin(), end);
  const bool is_named = declared.size() > 1 && is_name(declared.back());
  const Tokens type = declared.first(declared.size() - (is_named ? 1 : 0));
  const Tokens pointee(type.begin(), std::ranges::find(type, "*"));
  return {.name = std::string(is_named ? declared.back() : "unnamed"),
          .type = fmt::format("{}", fmt::join(type, " ")),
          .is_pointer = contains(type, "*") || (end != tokens.end() && *end == "["),
          .is_read_only = contains(pointee, "const") || contains(pointee, "__constant") ||
                          contains(pointee, "constant"),
          .is_local = contains(type, "__local") || contains(type, "local")};
}

/// Of the list in the brackets that start at `open`.
std::vector<WrittenParameter> parameters_from(Tokens tokens, std::size_t open) {
  const std::size_t close = past_brackets(tokens, open) - 1;
  std::vector<WrittenParameter> all;
  for (std::size_t start = open + 1, i = start; start < close; start = ++i) {
    while (i < close && tokens[i] != ",") {
      i = tokens[i] == "(" || tokens[i] == "<" ? std::min(past_brackets(tokens, i), close) : i + 1;
    }
    const Tokens one = tokens.subspan(start, i - start);
    if (!one.empty() && !(one.size() == 1 && one[0] == "void")) all.push_back(parameter_of(one));
  }
  return all;
}

bool has_sequence(Tokens tokens, std::initializer_list<Token> sequence) {
  return !std::ranges::search(tokens, sequence).empty();
}

int dimensions_used_in(Tokens body) {
  const auto uses = [&](Token letter, Token digit) {
    return has_sequence(body, {"blockIdx", ".", letter}) ||
           has_sequence(body, {"get_global_id", "(", digit}) ||
           has_sequence(body, {"get_group_id", "(", digit});
  };
  if (uses("z", "2")) return 3;
  return uses("y", "1") ? 2 : 1;
}

Signature signature_of(const Declaration& kernel, std::span<const Declaration> all) {
  const Tokens tokens = kernel.tokens;
  Signature found{.name = kernel.scope + std::string(tokens[kernel.parameters_at - 1]),
                  .parameters = parameters_from(tokens, kernel.parameters_at),
                  .dimensions = dimensions_used_in(tokens),
                  .has_dynamic_shared_memory = has_sequence(tokens, {"extern", "__shared__"})};
  if (tokens[0] == "template") found.template_parameters = parameters_from(tokens, 1);
  for (const Declaration& other : all) {
    if (!contains(other.head, "__constant__") || contains(other.tokens, "=")) continue;
    for (const Token name : other.names()) {
      if (contains(tokens, name)) found.constant_arrays.emplace_back(name);
    }
  }
  return found;
}

}  // namespace

std::vector<Signature> kernels_in(std::span<const SourceFile> files) {
  const std::vector<Token> tokens = own_tokens(files);
  const NameSet marks = with_their_macros({"__global__", "__kernel", "kernel"}, macros_in(tokens));
  const std::vector<Declaration> all = declarations_in(tokens);
  std::vector<Signature> kernels;
  for (const Declaration& declaration : all) {
    if (!declaration.defines_function) continue;
    // A function of the host may well be called `kernel`.
    const Tokens before_name = Tokens(declaration.tokens).first(declaration.parameters_at - 1);
    if (std::ranges::none_of(before_name, [&](Token t) { return marks.contains(t); })) continue;
    Signature kernel = signature_of(declaration, all);
    const bool is_new = std::ranges::count(kernels, kernel.name, &Signature::name) == 0;
    if (is_new && is_name(kernel.name)) kernels.push_back(std::move(kernel));
  }
  return kernels;
}

bool has_lasting_variable(std::span<const SourceFile> files) {
  const std::vector<Token> tokens = own_tokens(files);
  const NameSet fixed =
      with_their_macros({"const", "constant", "__constant", "typedef"}, macros_in(tokens));
  const auto is_variable = [&](Tokens declared) {
    return std::ranges::none_of(declared, [&](Token token) { return fixed.contains(token); });
  };
  return std::ranges::any_of(declarations_in(tokens), [&](const Declaration& one) {
    if (!one.defines_function) {
      // The head of a type's definition has at most its keyword and its name.
      return one.parameters_at == 0 && one.head.size() > (one.body_at > 0 ? 2U : 1U) &&
             is_variable(one.head);
    }
    const Tokens body = Tokens(one.tokens).subspan(one.body_at);
    const auto start = std::ranges::find(body, "static");
    return start != body.end() && is_variable({start, std::ranges::find(start, body.end(), ";")});
  });
}

NameSet with_their_macros(NameSet keywords,
                          const std::multimap<Token, std::vector<Token>>& macros) {
  for (std::size_t known = 0; std::exchange(known, keywords.size()) < keywords.size();) {
    for (const auto& [name, body] : macros) {
      const auto is_keyword = [&](Token token) { return keywords.contains(token); };
      if (std::ranges::any_of(body, is_keyword)) keywords.insert(name);
    }
  }
  return keywords;
}

}  // namespace onegpu::app
