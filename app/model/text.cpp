#include "model/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace onegpu::app {
namespace {

constexpr std::size_t longest_quote = 80;

/// Edits that turn `a` into `b`; two neighbours that change places count as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({replace, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

/// Empty unless a valid word is a likely slip away.
std::string_view near_miss(std::string_view word, std::span<const std::string_view> valid) {
  const auto letters_of = [](std::string_view text) {
    const std::string canonical = canonical_word(text.substr(0, longest_quote));
    return canonical.substr(std::min(canonical.find_first_not_of('_'), canonical.size()));
  };
  const std::string given = letters_of(word);
  std::string_view best;
  std::pair<std::size_t, std::size_t> best_rank;
  for (const std::string_view candidate : valid) {
    const std::string other = letters_of(candidate);
    const std::size_t distance = edit_distance(given, other);
    const auto [shorter, longer] = std::minmax({given.size(), other.size()});
    // Dropping or adding an ending, as in "gelu" or "batch_size", is the likeliest slip.
    const bool prefix = shorter >= 3 && (other.starts_with(given) || given.starts_with(other));
    const bool first_word = other.starts_with(given + '_');
    const bool last_word = shorter >= 3 && other.ends_with('_' + given);
    const bool few_edits = distance < longer && distance <= std::max<std::size_t>(longer / 3, 1);
    if (!prefix && !first_word && !last_word && !few_edits) continue;
    std::pair rank(prefix ? std::min<std::size_t>(distance, 2) : distance, distance);
    if (first_word) rank.first = 0;
    if (best.empty() || rank < best_rank) std::tie(best, best_rank) = std::pair(candidate, rank);
  }
  return best;
}

}  // namespace

bool is_utf8(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  return utf8proc_decompose(bytes, std::ssize(text), nullptr, 0, {}) >= 0;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty()) {
    if (blank(text.front())) {
      text.remove_prefix(1);
    } else if (blank(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(no_break_space)) {
      text.remove_prefix(no_break_space.size());
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(no_break_space.size());
    } else {
      break;
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string canonical_word(std::string_view text) {
  std::string word = lower_case(trim(text));
  std::ranges::replace_if(
      word, [](char c) { return c == '-' || c == ' '; }, '_');
  return word;
}

std::string in_quotes(std::string_view text) {
  std::string shown = fmt::format("{:.{}}", text, longest_quote);
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return fmt::format("'{}{}'", shown, shown.size() < text.size() ? "..." : "");
}

std::string shortened(std::string_view text, std::size_t most) {
  constexpr std::string_view dots = "...";
  if (text.size() <= most) return std::string(text);
  const auto is_inside_character = [&](std::size_t at) { return (text[at] & 0xC0) == 0x80; };
  std::size_t head = most / 4;
  std::size_t tail = text.size() - (most - head - dots.size());
  while (head > 0 && is_inside_character(head)) --head;
  while (tail < text.size() && is_inside_character(tail)) ++tail;
  return fmt::format("{}{}{}", text.substr(0, head), dots, text.substr(tail));
}

std::string unknown_word(std::string_view kind, std::string_view word,
                         std::span<const std::string_view> valid) {
  constexpr std::size_t few = 12;
  std::string message = fmt::format("unknown {} {}", kind, in_quotes(word));
  if (valid.empty()) return message;
  const std::string_view near = near_miss(word, valid);
  if (!near.empty()) message += fmt::format("; did you mean '{}'?", near);
  if (valid.size() <= few) message += fmt::format(" (valid: {})", fmt::join(valid, ", "));
  return message;
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./%@";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(text);
  }
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

bool matches_glob(std::string_view pattern, std::string_view text) {
  std::size_t in_pattern = 0;
  std::size_t after_star = std::string_view::npos;
  std::size_t star_end = 0;  // How far into the text the latest star reaches.
  for (std::size_t in_text = 0; in_text < text.size();) {
    const bool more = in_pattern < pattern.size();
    if (more && pattern[in_pattern] == '*') {
      after_star = ++in_pattern;
      star_end = in_text;
    } else if (more && (pattern[in_pattern] == '?' || pattern[in_pattern] == text[in_text])) {
      ++in_pattern;
      ++in_text;
    } else if (after_star != std::string_view::npos) {
      in_pattern = after_star;
      in_text = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', in_pattern) == std::string_view::npos;
}

}  // namespace onegpu::app
