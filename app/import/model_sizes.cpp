#include "import/model_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "model/text.hpp"
#include "suite/settings.hpp"

namespace onegpu::app {
namespace {

/// They are values of m, so they take its lists and ranges.
std::vector<std::uint64_t> parse_tokens(const std::string& list) {
  const Field& m = *fields_for("m")[0];
  Setting setting{"tokens"};
  for (const std::string_view item : split(list, ','))
    setting.values.push_back({std::string(item)});
  refuse_split_numbers(setting, m);
  std::vector<std::uint64_t> tokens;
  for (const Word& value : expand_ranges(setting, m)) {
    tokens.push_back(parse_at(value, "--tokens", [](std::string_view text) {
      return detail::parse<std::uint32_t>(text, 1, {});
    }));
  }
  return tokens;
}

}  // namespace

ModelSizes::ModelSizes(std::span<const std::string> tokens, std::span<const std::string> dims) {
  for (const std::string& list : tokens) {
    for (const std::uint64_t count : parse_tokens(list)) {
      if (std::ranges::find(tokens_, count) == tokens_.end()) tokens_.push_back(count);
    }
  }
  for (const std::string& list : dims) {
    for (const std::string_view dim : split(list, ',')) {
      const std::size_t equals = dim.rfind('=');
      if (equals == 0 || equals == std::string_view::npos) {
        throw InputError(fmt::format("--dim: {} is not of the form NAME=N", in_quotes(dim)));
      }
      const std::string name(trim(dim.substr(0, equals)));
      const std::uint64_t size =
          parse_at({std::string(dim.substr(equals + 1))}, "--dim " + name,
                   [](std::string_view text) { return detail::parse<std::uint32_t>(text, 0, {}); });
      if (!dims_.emplace(name, size).second) {
        throw InputError(fmt::format("--dim: {} is given twice", in_quotes(name)));
      }
    }
  }
}

std::vector<std::uint64_t> ModelSizes::use_tokens() {
  tokens_used_ = true;
  if (tokens_.empty()) return {1, 512};  // Generating a token, and reading a prompt.
  return tokens_;
}

void ModelSizes::refuse_unused() const {
  if (!tokens_.empty() && !tokens_used_) {
    throw InputError("--tokens is for GGUF models, and none is given; --m sets m in any list");
  }
  for (const auto& [name, size] : dims_) {
    if (dims_of_models_.contains(name)) continue;
    if (dims_of_models_.empty()) {
      throw InputError(fmt::format("--dim {}: no file is an ONNX model with symbolic sizes", name));
    }
    const std::vector<std::string_view> names(dims_of_models_.begin(), dims_of_models_.end());
    throw InputError("--dim: " + unknown_word("symbolic size", name, names));
  }
}

}  // namespace onegpu::app
