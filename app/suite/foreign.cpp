#include "suite/foreign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "model/text.hpp"
#include "suite/limits.hpp"

namespace onegpu::app {

ImportedRow::ImportedRow(std::string_view op, std::string text, const Place& place)
    : op_(op), text_(std::move(text)), place_(place) {
  settings_.reserve(24);
  set("op", op);
}

void ImportedRow::set(std::string_view key, std::string_view text) {
  put(settings_, key, {std::string(text), place_});
}

void ImportedRow::set(std::string_view key, std::uint64_t number) {
  put(settings_, key, {std::to_string(number), place_});
}

void ImportedRow::set(std::string_view key, const Word& word) { put(settings_, key, word); }

void ImportedRow::note(std::string_view difference) {
  notes_.append(notes_.empty() ? "" : "; ").append(difference);
}

void ImportedRow::add_to(Loader& loader, const std::function<void()>& translate) {
  try {
    translate();
  } catch (const CannotRun& reason) {
    return refuse(loader, reason.what());
  }
  if (!notes_.empty()) set("note", notes_);
  loader.add(settings_, place_);
}

void ImportedRow::refuse(Loader& loader, std::string_view reason) const {
  loader.refuse(refusal_at(place_, op_, text_, reason), settings_, place_);
}

std::vector<Word> words_of(std::string_view line, const Place& place) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  std::vector<Word> words;
  words.reserve(std::min<std::size_t>(line.size() / 2 + 1, 64));
  for (auto start = std::ranges::find_if_not(line, is_blank); start != line.end();) {
    const auto end = std::find_if(start, line.end(), is_blank);
    words.push_back({{start, end}, place.moved_by(static_cast<std::size_t>(start - line.begin()))});
    if (words.size() > limits::cases) {
      fail(place, fmt::format("the line has more than the limit of {} words", limits::cases));
    }
    start = std::find_if_not(end, line.end(), is_blank);
  }
  return words;
}

std::int64_t foreign_size(const Word& word, std::string_view what) {
  return static_cast<std::int64_t>(parse_at(word, what, [](std::string_view text) {
    return detail::parse_integer_within(text, 0, std::numeric_limits<std::int32_t>::max());
  }));
}

std::string_view foreign_dtype(const Word& word) {
  constexpr auto others = std::to_array<std::string_view>(
      {"f64",     "d",   "c",   "z",   "f16_c",   "bf16_c",   "f32_c",
       "f64_c",   "s32", "i32", "u32", "s8",      "i8",       "u8",
       "s4",      "u4",  "f8",  "bf8", "f8_fnuz", "bf8_fnuz", "f8_e5m2",
       "f8_e4m3", "f6",  "bf6", "f4",  "f4_e2m1", "f4_e3m0"});
  std::string name = canonical_word(word.text);
  if (name.ends_with("_r")) name.resize(name.size() - 2);
  if (name == "s") return "f32";
  if (name == "h") return "f16";
  if (std::ranges::count(others, name) > 0) {
    throw CannotRun(fmt::format("type {} is not supported, only f32, f16 and bf16", word.text));
  }
  const auto parse = [](std::string_view text) { return parse_choice(text, dtype_names); };
  return dtype_names.at(parse_at({name, word.place}, "type", parse));
}

}  // namespace onegpu::app
