#include "import/model_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "model/text.hpp"
#include "suite/limits.hpp"
#include "suite/settings.hpp"

namespace onegpu::app {
namespace {

/// The distinct numbers of a flag, which takes lists and ranges as m does.
std::vector<std::uint64_t> parse_counts(const std::string& key, std::span<const std::string> lists,
                                        std::uint64_t least) {
  const Field& m = *fields_for("m")[0];
  std::vector<std::uint64_t> counts;
  for (const std::string& list : lists) {
    Setting setting{key};
    for (const std::string_view item : split(list, ','))
      setting.values.push_back({std::string(item)});
    refuse_split_numbers(setting, m);
    for (const Word& value : expand_ranges(setting, m)) {
      const std::uint64_t count = parse_at(value, flag_name(key), [&](std::string_view text) {
        return detail::parse<std::uint32_t>(text, least, {});
      });
      if (std::ranges::find(counts, count) == counts.end()) counts.push_back(count);
    }
  }
  return counts;
}

}  // namespace

ModelSizes::ModelSizes(std::span<const std::string> tokens, std::span<const std::string> contexts,
                       std::span<const std::string> dims)
    : tokens_(parse_counts("tokens", tokens, 1)), contexts_(parse_counts("context", contexts, 0)) {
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

std::vector<Step> ModelSizes::use_steps(bool has_cache) {
  using Counts = std::vector<std::uint64_t>;
  tokens_used_ = true;
  contexts_used_ |= has_cache;
  // Generating a token, and reading a prompt.
  const Counts tokens = tokens_.empty() ? Counts{1, 512} : tokens_;
  const Counts contexts = contexts_.empty() || !has_cache ? Counts{0} : contexts_;
  if (tokens.size() * contexts.size() > limits::cases) {
    throw InputError(fmt::format("--tokens and --context make more than {} steps", limits::cases));
  }
  std::vector<Step> steps;
  for (const std::uint64_t context : contexts) {
    for (const std::uint64_t count : tokens) steps.push_back({count, context});
  }
  return steps;
}

void ModelSizes::refuse_unused() const {
  if (!tokens_.empty() && !tokens_used_) {
    throw InputError("--tokens is for GGUF models, and none is given; --m sets m in any list");
  }
  if (!contexts_.empty() && !contexts_used_) {
    throw InputError(
        "--context is for GGUF models that keep a cache, and none is given; --keys sets the keys "
        "in any list");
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
