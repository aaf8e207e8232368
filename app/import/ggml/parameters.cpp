#include "import/ggml/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "import/types.hpp"
#include "model/text.hpp"

namespace onegpu::app::ggml {

Parameters::Parameters(std::string_view text, const Place& place) : place_(place) {
  while (!text.empty()) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
      fail(place, "expected NAME=VALUE, but found " + in_quotes(text));
    // A value may have commas, so it ends at the last one before the next name.
    const std::size_t next = text.find('=', text.find(',', equals));
    const std::size_t end = next == std::string_view::npos ? text.size() : text.rfind(',', next);
    values_.emplace(trim(text.substr(0, equals)), text.substr(equals + 1, end - equals - 1));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

std::string_view Parameters::text(std::string_view key) const {
  const auto found = values_.find(key);
  if (found == values_.end()) fail(place_, fmt::format("it has no {}", key));
  return trim(found->second);
}

std::uint64_t Parameters::size(std::string_view key) const { return parse(text(key), key); }

std::uint64_t Parameters::size_or(std::string_view key, std::uint64_t usual) const {
  return has(key) ? size(key) : usual;
}

float Parameters::real_or(std::string_view key, float usual) const {
  return has(key) ? parse_at({std::string(text(key)), place_}, key, parse_real) : usual;
}

Sizes Parameters::list(std::string_view key, std::size_t length) const {
  return list_in(text(key), key, length);
}

std::vector<Operand> Parameters::sources(std::size_t at_least) const {
  std::vector<Operand> sources;
  for (std::string_view rest = text("sources"); !rest.empty();) {
    sources.push_back(take_source(rest));
    if (rest.starts_with(',')) rest.remove_prefix(1);
  }
  if (sources.size() < at_least)
    fail(place_, fmt::format("sources must list {} tensors", at_least));
  return sources;
}

/// They are listed as in "[0:10,3:-1]", without those that are 0.
std::int32_t Parameters::op_param(std::size_t index) const {
  const std::string_view list = has("op_params") ? text("op_params") : "";
  const std::string key = fmt::format("{}:", index);
  for (const std::string_view item : split(list.substr(list.find('[') + 1), ',')) {
    if (!item.starts_with(key)) continue;
    std::int32_t word = 0;
    if (std::from_chars(item.data() + key.size(), item.data() + item.size(), word).ec !=
        std::errc()) {
      fail(place_, "op_params must list 32-bit words");
    }
    return word;
  }
  return 0;
}

Sizes Parameters::list_in(std::string_view list, std::string_view key, std::size_t length) const {
  Sizes sizes;
  if (list.starts_with('[') && list.ends_with(']')) {
    for (const auto item : split(list.substr(1, list.size() - 2), ','))
      sizes.push_back(parse(item, key));
  }
  if (sizes.size() != length) fail(place_, fmt::format("{} must list {} numbers", key, length));
  return sizes;
}

std::uint64_t Parameters::parse(std::string_view number, std::string_view key) const {
  const Word word{std::string(number), place_};
  if (key == "sources") return parse_at(word, key, parse_integer);  // Strides may be large.
  return static_cast<std::uint64_t>(foreign_size(word, key));
}

/// Takes one such as "f16[32,16,2,1]nb[2,128,64,2048]" off the text. nb, in bytes, is optional.
Operand Parameters::take_source(std::string_view& text) const {
  const auto take_list = [&] {
    const std::size_t start = std::min(text.find('['), text.size());
    const std::size_t end = std::min(text.find(']', start), text.size() - 1) + 1;
    const std::string_view list = text.substr(start, end - start);
    text.remove_prefix(start + list.size());
    return list_in(list, "sources", rank);
  };
  Operand source{logged_type(text.substr(0, text.find('['))), take_list()};
  if (!text.starts_with("nb")) {
    source.strides = dense_strides({source.sizes.rbegin(), source.sizes.rend()});
    std::ranges::reverse(source.strides);
    return source;
  }
  const TypeTraits& type = traits(source.type);
  source.strides = take_list();
  for (std::uint64_t& stride : source.strides) {
    stride = checked_product(stride / type.block_bytes, type.block_elements);
  }
  source.strides[0] /= type.block_elements;
  return source;
}

}  // namespace onegpu::app::ggml
