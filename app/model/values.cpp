#include "model/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "model/case.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view why) {
  throw InputError(fmt::format("{} {}", in_quotes(text), why));
}

std::string_view bare_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  return text;
}

template <typename Number>
Number parse_number(std::string_view text) {
  const std::string_view number = bare_number(text);
  Number value = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
  if (error == std::errc() && end == number.data() + number.size()) return value;
  if (error == std::errc::result_out_of_range) refuse(text, "overflows or is too small to hold");
  if (number.find(',') != std::string_view::npos) {
    refuse(text, "is ambiguous: its comma could part a list, thousands or decimals");
  }
  refuse(text, "is not a number");
}

/// A whole number with a point or an exponent.
std::uint64_t parse_decorated_integer(std::string_view text) {
  const auto value = parse_number<double>(text);
  if (std::isnan(value)) refuse(text, "is not a number");
  if (value < 0) refuse(text, "is negative");
  if (value != std::floor(value)) refuse(text, "is fractional; a whole number is needed");
  if (value >= 0x1p53) refuse(text, "overflows: it is too large to be exact in this notation");
  const std::string_view number = bare_number(text);
  if (value > 0 && number.size() <= 7 && number.ends_with(".000")) {
    refuse(text, fmt::format("is ambiguous: write {0} or {0}000", value));
  }
  return static_cast<std::uint64_t>(value);
}

/// What other tools and libraries call our choices.
std::string_view usual_name(std::string_view word) {
  constexpr auto aliases = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"fp32", "f32"},
      {"float32", "f32"},
      {"float", "f32"},
      {"single", "f32"},
      {"fp16", "f16"},
      {"float16", "f16"},
      {"half", "f16"},
      {"bfloat16", "bf16"},
      {"bfp16", "bf16"},
      {"int8", "s8"},
      {"i8", "s8"},
      {"uint8", "u8"},
      {"int32", "s32"},
      {"i32", "s32"},
      {"notset", "none"},
      {"swish", "silu"},
      {"leakyrelu", "leaky_relu"},
      {"hardsigmoid", "hard_sigmoid"},
      {"hardswish", "hard_swish"},
  });
  for (const auto& [alias, name] : aliases) {
    if (word == alias) return name;
  }
  return word;
}

std::size_t constants_of(ActivationKind kind) {
  if (kind == ActivationKind::leaky_relu) return 1;
  return kind == ActivationKind::clip || kind == ActivationKind::hard_sigmoid ? 2 : 0;
}

}  // namespace

std::uint64_t parse_integer(std::string_view text) {
  const bool plain = std::ranges::all_of(bare_number(text), is_digit);
  return plain ? parse_number<std::uint64_t>(text) : parse_decorated_integer(text);
}

float parse_real(std::string_view text) {
  const auto value = parse_number<float>(text);
  if (!std::isfinite(value)) refuse(text, "is not a finite number");
  return value == 0 ? 0 : value;  // -0 and 0 are one problem.
}

double parse_fraction(std::string_view text) {
  std::string_view number = trim(text);
  const bool percent = number.ends_with('%');
  if (percent) number.remove_suffix(1);
  const auto value = parse_number<double>(number);
  if (!std::isfinite(value) || value < 0) refuse(text, "is not a number from 0 up");
  if (!percent && value >= 1) {
    refuse(text, fmt::format("is ambiguous: write {}% or a fraction below 1", value));
  }
  return percent ? value / 100 : value;
}

bool parse_switch(std::string_view text) {
  const std::string word = canonical_word(text);
  for (const std::string_view yes : {"true", "yes", "1", "on", "y", "t", "1.0"}) {
    if (word == yes) return true;
  }
  for (const std::string_view no : {"false", "no", "0", "off", "n", "f", "0.0"}) {
    if (word == no) return false;
  }
  constexpr std::array<std::string_view, 6> valid{"true", "false", "yes", "no", "1", "0"};
  throw InputError(unknown_word("value", text, valid));
}

std::size_t parse_choice(std::string_view text, std::span<const std::string_view> names) {
  const std::string word = canonical_word(text);
  const auto found = std::ranges::find(names, usual_name(word), canonical_word);
  if (found == names.end()) throw InputError(unknown_word("value", text, names));
  return static_cast<std::size_t>(found - names.begin());
}

Activation parse_activation(std::string_view text) {
  const auto parts = split(text, ':');
  const auto kind = static_cast<ActivationKind>(parse_choice(parts[0], activation_names));
  if (parts.size() - 1 > constants_of(kind)) {
    refuse(text,
           fmt::format("has too many constants: {} takes {}", name(kind), constants_of(kind)));
  }
  Activation activation = Activation::with_defaults(kind);
  const auto read = [&](std::size_t part, float& constant) {
    if (part >= parts.size() || parts[part].empty()) return;
    // Only a limit may be infinite.
    constant =
        kind == ActivationKind::clip ? parse_number<float>(parts[part]) : parse_real(parts[part]);
    if (std::isnan(constant)) refuse(parts[part], "is not a number");
  };
  read(1, activation.first);
  read(2, activation.second);
  return activation;
}

std::vector<std::uint64_t> parse_range(std::string_view text, std::size_t limit) {
  const auto parts = split(text, ':');
  if (parts.size() < 2 || parts.size() > 3) refuse(text, "is no range such as 1:9:+2 or 8:64:*2");
  const std::string_view step_text = parts.size() == 3 ? parts[2] : "1";
  const bool multiply = step_text.starts_with('*');
  const std::uint64_t first = parse_integer(parts[0]);
  const std::uint64_t last = parse_integer(parts[1]);
  const std::uint64_t step = parse_integer(step_text.substr(multiply ? 1 : 0));
  if (first > last) refuse(text, "is a range that ends before it starts");
  if (multiply ? step < 2 || first == 0 : step == 0) refuse(text, "is a range that never advances");
  if (!multiply && (last - first) / step >= limit) {
    refuse(text, fmt::format("has more values than the limit of {} cases", limit));
  }
  std::vector<std::uint64_t> members{first};
  while (multiply ? members.back() <= last / step : last - members.back() >= step) {
    members.push_back(multiply ? members.back() * step : members.back() + step);
  }
  return members;
}

double as_printed(float value) { return parse_number<double>(fmt::to_string(value)); }

std::string to_text(const Activation& activation) {
  std::string text(name(activation.kind));
  if (constants_of(activation.kind) >= 1) text += fmt::format(":{}", activation.first);
  if (constants_of(activation.kind) >= 2) text += fmt::format(":{}", activation.second);
  return text;
}

std::string to_text(const FieldValue& value) {
  return std::visit([](const auto& held) { return fmt::to_string(held); }, value);
}

}  // namespace onegpu::app
