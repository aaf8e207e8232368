#include "import/row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <utility>

#include "model/text.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {
namespace {

/// Text that reports can hold, whatever bytes a damaged file has.
std::string printable(std::string_view text) {
  constexpr std::size_t longest = 4096;
  std::string kept(text.substr(0, longest));
  const bool is_whole = is_utf8(kept);
  const auto is_odd = [&](unsigned char c) { return c == 0 || (c >= 0x80 && !is_whole); };
  std::ranges::replace_if(kept, is_odd, '?');
  return kept;
}

}  // namespace

ImportedRow::ImportedRow(std::string_view op, std::string_view text, const Place& place)
    : op_(op), text_(text), place_(place) {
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

void ImportedRow::set(const Setting& setting) {
  if (setting.key == "name") return set_name(only_value(setting).text);
  if (setting.key == "count") return repeat(parse_at(only_value(setting), "count", parse_integer));
  settings_.push_back(setting);
}

void ImportedRow::permit(std::string_view key, std::string_view text) {
  set(key, text);
  settings_.back().fast_mode_only = true;
}

void ImportedRow::set_name(std::string_view name) { set("name", printable(name)); }

void ImportedRow::set_model(std::span<const std::string> tags) {
  set("suite", printable(std::filesystem::path(place_.source->name).stem().string()));
  set("tags", "model");
  for (const std::string& tag : tags) settings_.back().values.push_back({tag, place_});
}

void ImportedRow::set_recorded(double us, std::uint64_t calls, double whole_us) {
  constexpr double longest_us = 1e15;  // A damaged file may have any number.
  if (!(us >= 0 && us < longest_us) || calls == 0) return;
  if (us > 0) set("recorded_us", fmt::format("{:.6f}", us / static_cast<double>(calls)));
  if (whole_us > 0) set("recorded_share", fmt::format("{:.9f}", std::min(us / whole_us, 1.0)));
}

void ImportedRow::repeat(std::uint64_t times) {
  if (times == 0) throw CannotRun("it is run 0 times");
  count_ = checked_product(count_.value_or(1), times);
}

void ImportedRow::note(std::string_view difference) {
  notes_.append(notes_.empty() ? "" : "; ").append(printable(difference));
}

bool ImportedRow::add_to(Loader& loader, const std::function<void()>& translate) {
  bool is_read = false;
  try {
    translate();
    is_read = true;
    if (!notes_.empty()) set("note", notes_);
    if (count_) set("count", *std::exchange(count_, std::nullopt));
    loader.add(settings_, place_);
    return true;
  } catch (const CannotRun& reason) {
    refuse(loader, reason.what());
  } catch (const LimitError&) {
    throw;
  } catch (const InputError& error) {
    // Most have a place of their own, which is more exact than the row's.
    const std::string_view cause = error.what();
    Refusal mistake = refusal(cause);
    if (cause.starts_with(place_.source->name + ":")) mistake.reason = printable(cause);
    if (is_read) {
      loader.refuse(std::move(mistake), labels(), place_);
    } else {
      loader.refuse_unreadable(std::move(mistake), labels(), place_);
    }
  }
  return false;
}

void ImportedRow::refuse(Loader& loader, std::string_view reason) const {
  loader.refuse(refusal(reason), labels(), place_);
}

Refusal ImportedRow::refusal(std::string_view reason) const {
  return refusal_at(place_, op_, printable(text_), printable(reason));
}

Settings ImportedRow::labels() const {
  Settings settings = settings_;
  if (count_) put(settings, "count", {std::to_string(*count_), place_});
  return settings;
}

std::int64_t foreign_size(const Word& word, std::string_view what) {
  constexpr std::uint64_t largest = std::numeric_limits<std::int32_t>::max();
  const std::uint64_t size = parse_at(word, what, parse_integer);
  if (size > largest) {
    throw CannotRun(fmt::format("{}: {} is too large: it must be at most {}", what, size, largest));
  }
  return static_cast<std::int64_t>(size);
}

std::uint64_t checked_product(std::uint64_t a, std::uint64_t b) {
  if (b != 0 && a > std::numeric_limits<std::uint64_t>::max() / b) {
    throw CannotRun("the product of its sizes overflows");
  }
  return a * b;
}

}  // namespace onegpu::app
