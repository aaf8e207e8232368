// Keys and values as text: what every kind of input is first turned into.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/operation.hpp"
#include "suite/source.hpp"

namespace onegpu::app {

struct Setting {
  std::string key;  ///< Canonical.
  Place place;      ///< Of the key.
  std::vector<Word> values;
  bool fast_mode_only = false;  ///< Deterministic cases go without it.

  /// The key as the user knows it: a flag, if it came from the command line.
  [[nodiscard]] std::string shown_key() const;
};

using Settings = std::vector<Setting>;

/// A case's own settings, and those around it.
struct Layers {
  std::span<const Settings* const> defaults;   ///< Each yields to the next, and all to `own`.
  const Settings* own = nullptr;               ///< These alone must all fit the operation.
  std::span<const Settings* const> overrides;  ///< Each goes before `own` and the one before it.

  /// From the one that wins down.
  [[nodiscard]] std::vector<const Settings*> by_rank() const;
};

const Setting* find_setting(const Settings& settings, std::string_view key);

/// Adds a key with one value.
void put(Settings& settings, std::string_view key, Word value);

/// The value of a setting that takes no list.
const Word& only_value(const Setting& setting);

/// Refuses a list such as 1,024 or 0,05, which is one number that was cut at its comma.
void refuse_split_numbers(const Setting& setting, const Field& row);

bool has_range(const Setting& setting, const Field& row);

/// The values, with each range replaced by its members.
std::vector<Word> expand_ranges(const Setting& setting, const Field& row);

/// Sets the field, and puts the place and the key before any complaint.
void apply(const Field& row, const Setting& setting, const Word& value, Case& the_case);

/// Two operations may use one key for different things, as with `layout`. The values then say whose
/// it is.
bool is_for_another_operation(const Setting& setting, const OperationModel& operation);

/// Refuses keys of no operation and bad values, also those that no case will come to use.
void check_settings(const Settings& settings);

}  // namespace onegpu::app
