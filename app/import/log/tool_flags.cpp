#include "import/log/tool_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"

namespace onegpu::app {
namespace {

bool is_flag(std::string_view word) {
  return word.size() >= 2 && word[0] == '-' && word[1] != '.' && !is_digit(word[1]);
}

const ToolFlag& find_short(const Word& word, std::span<const ToolFlag> known) {
  const auto found = std::ranges::find(known, word.text[1], &ToolFlag::letter);
  if (found == known.end()) throw CannotRun("unknown flag " + in_quotes(word.text));
  return *found;
}

}  // namespace

const ToolFlag& find_tool_flag(const Word& name, std::span<const ToolFlag> known) {
  auto found = std::ranges::find(known, name.text, &ToolFlag::name);
  if (found != known.end()) return *found;
  const std::string wanted = canonical_word(name.text);
  std::vector<std::string_view> names;
  for (const ToolFlag& flag : known) {
    if (flag.name.size() == wanted.size() && lower_case(flag.name) == wanted) return flag;
    names.push_back(flag.name);
  }
  throw CannotRun(unknown_word("flag", name.text, names));
}

void ToolFlags::parse(std::span<const Word> words, std::span<const ToolFlag> known) {
  values_.reserve(known.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Word& word = words[i];
    if (!is_flag(word.text)) {
      throw CannotRun("expected a flag, but found " + in_quotes(word.text));
    }
    const std::size_t equals = word.text.find('=');
    const std::size_t dashes = word.text[1] == '-' ? 2 : 1;
    const Word name{word.text.substr(dashes, equals - dashes), word.place};
    const bool is_short = dashes == 1 && name.text.size() == 1;
    const ToolFlag& flag = is_short ? find_short(word, known) : find_tool_flag(name, known);
    Word value{"", word.place};
    if (equals != std::string::npos) {
      value = {word.text.substr(equals + 1), word.place.moved_by(equals + 1)};
    } else if (i + 1 < words.size() && !is_flag(words[i + 1].text)) {
      value = words[++i];
    }
    set(flag, value, word.place);
  }
}

void ToolFlags::set(const ToolFlag& flag, const Word& value, const Place& flag_place) {
  const Word* held = find(flag.name);
  if (held == nullptr) {
    values_.emplace_back(flag.name, value);
  } else if (held->text != value.text) {
    fail(flag_place, fmt::format("duplicate flag '{}', with another value", flag.name));
  }
}

void ToolFlags::set_default(std::string_view name, const Word& value) {
  if (!has(name)) values_.emplace_back(name, value);
}

const Word* ToolFlags::find(std::string_view name) const {
  const auto found = std::ranges::find(values_, name, &std::pair<std::string_view, Word>::first);
  return found == values_.end() ? nullptr : &found->second;
}

bool ToolFlags::has(std::string_view name) const { return find(name) != nullptr; }

Word ToolFlags::word(std::string_view name, std::string_view otherwise) const {
  const Word* given = find(name);
  return given != nullptr ? *given : Word{std::string(otherwise), place_};
}

std::uint64_t ToolFlags::size(std::string_view name, std::uint64_t otherwise) const {
  const Word* given = find(name);
  return given != nullptr ? static_cast<std::uint64_t>(foreign_size(*given, name)) : otherwise;
}

std::string_view ToolFlags::choice(std::string_view name,
                                   std::initializer_list<std::string_view> names) const {
  const std::span valid(names.begin(), names.size());
  return valid[parse_at(word(name, valid[0]), name,
                        [&](std::string_view text) { return parse_choice(text, valid); })];
}

}  // namespace onegpu::app
