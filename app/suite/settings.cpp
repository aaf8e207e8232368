#include "suite/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "files/claims.hpp"
#include "model/text.hpp"
#include "suite/limits.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {
namespace {

bool is_written(const Field& row) {
  return row.name == "save" || row.name == "save_inputs" || row.name == "error_map";
}

/// The file that a suite means, seen from the working folder.
std::string located(const Field& row, const Word& value) {
  const Source* source = value.place.source;
  if (source == nullptr || !source->folder) return value.text;
  const std::size_t start = row.kind == FieldKind::named_path ? value.text.find('=') + 1 : 0;
  const std::string path = (*source->folder / value.text.substr(start)).string();
  if (is_written(row)) require_beneath(*source->folder, path);
  return value.text.substr(0, start) + path;
}

bool is_range(const Word& value) { return value.text.find(':') != std::string::npos; }

void check_setting(const Setting& setting) {
  for (const OperationModel& model : operation_models()) {
    const auto rows = fields_for(model, setting.key);
    if (rows.empty() || is_for_another_operation(setting, model)) continue;
    if (rows[0]->kind == FieldKind::named_path) return;  // Its names depend on the operation.
    Case trial;
    trial.problem = model.blank;
    for (const Word& value : expand_ranges(setting, *rows[0])) {
      apply(*rows[0], setting, value, trial);
    }
    return;
  }
  auto keys = keys_of_all_operations();
  keys.emplace_back("op");
  fail(setting.place, unknown_word("key", setting.key, keys));
}

}  // namespace

std::string Setting::shown_key() const { return place.source == nullptr ? flag_name(key) : key; }

std::vector<const Settings*> Layers::by_rank() const {
  std::vector<const Settings*> all(overrides.rbegin(), overrides.rend());
  all.push_back(own);
  all.insert(all.end(), defaults.rbegin(), defaults.rend());
  return all;
}

const Setting* find_setting(const Settings& settings, std::string_view key) {
  const auto found = std::ranges::find(settings, key, &Setting::key);
  return found == settings.end() ? nullptr : &*found;
}

void put(Settings& settings, std::string_view key, Word value) {
  settings.push_back({std::string(key), value.place, {}});
  settings.back().values.push_back(std::move(value));
}

const Word& only_value(const Setting& setting) {
  if (setting.values.size() != 1) {
    fail(setting.place, fmt::format("{} takes one value, not a list", setting.shown_key()));
  }
  return setting.values.front();
}

void refuse_split_numbers(const Setting& setting, const Field& row) {
  if (row.kind != FieldKind::integer && row.kind != FieldKind::real) return;
  const auto has_leading_zero = [](const Word& value) {
    return value.text.size() > 1 && value.text[0] == '0' && is_digit(value.text[1]);
  };
  const auto tail = std::ranges::find_if(setting.values, has_leading_zero);
  // In a list that starts with one, leading zeros only line the numbers up.
  if (tail == setting.values.end() || tail == setting.values.begin()) return;
  const Word& head = *std::prev(tail);
  fail(head.place,
       fmt::format("{}: {} is ambiguous: a comma parts a list, not thousands or decimals",
                   setting.shown_key(), in_quotes(head.text + "," + tail->text)));
}

bool has_range(const Setting& setting, const Field& row) {
  return row.kind == FieldKind::integer && std::ranges::any_of(setting.values, is_range);
}

std::vector<Word> expand_ranges(const Setting& setting, const Field& row) {
  if (!has_range(setting, row)) return setting.values;
  std::vector<Word> values;
  for (const Word& value : setting.values) {
    if (!is_range(value)) {
      values.push_back(value);
      continue;
    }
    const auto members = parse_at(value, setting.shown_key(), [](std::string_view text) {
      return parse_range(text, limits::cases);
    });
    for (const std::uint64_t member : members)
      values.push_back({fmt::to_string(member), value.place});
    if (values.size() > limits::cases) {
      fail(value.place, fmt::format("{} has more values than the limit of {} cases",
                                    setting.shown_key(), limits::cases));
    }
  }
  return values;
}

void apply(const Field& row, const Setting& setting, const Word& value, Case& the_case) {
  try {
    const std::string_view text = row.label ? trim(value.text) : value.text;
    if (text.empty() && row.label) return;
    if (text.empty()) throw InputError("has no value");
    // On the command line a path may be any bytes, so there only labels are checked.
    if ((row.label || value.place.source != nullptr) && !is_utf8(text)) {
      throw InputError("is not UTF-8; save the file as UTF-8");
    }
    const bool is_path = row.kind == FieldKind::path || row.kind == FieldKind::named_path;
    row.set(the_case, is_path ? located(row, value) : text);
  } catch (const InputError& error) {
    fail(value.place, fmt::format("{}: {}", setting.shown_key(), error.what()));
  }
}

bool is_for_another_operation(const Setting& setting, const OperationModel& operation) {
  const auto own = fields_for(operation, setting.key);
  if (own.empty() || own[0]->kind != FieldKind::choice || setting.values.empty()) return false;
  return std::ranges::any_of(operation_models(), [&](const OperationModel& other) {
    const auto rows = fields_for(other, setting.key);
    const auto is_a_choice = [&](std::string_view word) {
      return std::ranges::count(rows[0]->choices, lower_case(word)) > 0;
    };
    return !rows.empty() && std::ranges::none_of(own[0]->choices, is_a_choice) &&
           std::ranges::all_of(setting.values, is_a_choice, &Word::text);
  });
}

void check_settings(const Settings& settings) {
  for (const Setting& setting : settings) {
    if (setting.key == "op") {
      parse_at(only_value(setting), "op", [](std::string_view name) { return &model_named(name); });
    } else {
      check_setting(setting);
    }
  }
}

}  // namespace onegpu::app
