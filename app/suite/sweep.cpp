#include "suite/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/text.hpp"
#include "onegpu/error.hpp"
#include "ops/operation.hpp"
#include "suite/limits.hpp"

namespace onegpu::app {
namespace {

[[noreturn]] void refuse_key(const Setting& setting, const OperationModel& operation) {
  auto keys = keys_of(operation);
  keys.emplace_back("op");
  fail(setting.place,
       fmt::format("{}: {}", operation.name, unknown_word("key", setting.key, keys)));
}

/// How many of the operation's fields the settings give, less the required ones that they lack.
int fit(const OperationModel& operation, const std::vector<const Settings*>& layers) {
  int score = 0;
  for (const Field& row : operation.fields) {
    const bool given = std::ranges::any_of(layers, [&](const Settings* layer) {
      return find_setting(*layer, row.name) ||
             (row.needs.empty() && find_setting(*layer, row.shorthand));
    });
    score += given ? 2 : -static_cast<int>(row.required);
  }
  return score;
}

/// Of a shorthand's fields, those that need another come last, and count only if that is given.
std::span<const Field* const> within_reach(std::span<const Field* const> rows,
                                           const Layers& layers) {
  const auto is_given = [&](std::string_view key) {
    return std::ranges::any_of(layers.by_rank(), [&](const Settings* layer) {
      return find_setting(*layer, key) != nullptr;
    });
  };
  while (!rows.back()->needs.empty() && !is_given(rows.back()->needs)) {
    rows = rows.first(rows.size() - 1);
  }
  return rows;
}

}  // namespace

const OperationModel& model_for(const Layers& layers, const Place& place) {
  const auto ranked = layers.by_rank();
  for (const Settings* layer : ranked) {
    if (const Setting* op = find_setting(*layer, "op")) {
      return *parse_at(only_value(*op), "op", [](std::string_view n) { return &model_named(n); });
    }
  }
  const auto score = [&](const OperationModel& model) {
    return std::pair(fit(model, {layers.own}) > 0, fit(model, ranked));
  };
  const OperationModel& best = *std::ranges::max_element(operation_models(), {}, score);
  if (score(best).second <= 0) {
    check_settings(*layers.own);
    fail(place, "the case does not say what it is: add 'op', as in 'op: gemm'");
  }
  return best;
}

Sweep::Sweep(const Layers& layers, const Place& place)
    : operation_(&model_for(layers, place)), place_(place) {
  common_.problem = operation_->blank;
  axes_.reserve(operation_->fields.size());
  owners_.resize(operation_->fields.size() + case_options().size());
  for (const Settings* layer : layers.by_rank()) {
    std::vector<const Setting*> shorthands;  // They yield to the layer's fields for one axis.
    for (const Setting& setting : *layer) {
      if (layer != layers.own && is_for_another_operation(setting, *operation_)) continue;
      const auto rows = fields_for(*operation_, setting.key);
      if (rows.size() > 1) {
        shorthands.push_back(&setting);
      } else if (!rows.empty()) {
        add(setting, rows);
      } else if (layer == layers.own && setting.key != "op") {
        refuse_key(setting, *operation_);
      }
    }
    for (const Setting* setting : shorthands)
      add(*setting, within_reach(fields_for(*operation_, setting->key), layers));
  }
  add_fields_from_files();
  check_complete();
  std::ranges::sort(axes_, {}, &Axis::position);
}

/// The problem's fields come before the options.
std::size_t Sweep::position_of(const Field& row) const {
  const std::vector<Field>& fields = operation_->fields;
  const std::less<> before;
  if (!before(&row, &fields.front()) && !before(&fields.back(), &row)) return &row - fields.data();
  return fields.size() + (&row - case_options().data());
}

void Sweep::add(const Setting& setting, std::span<const Field* const> fields) {
  const Field& first = *fields[0];
  if (first.many == Many::collect) return collect(setting, first);
  const auto is_free = [&](const Field* row) { return owners_[position_of(*row)] == nullptr; };
  const auto free = std::ranges::find_if(fields, is_free);
  if (free == fields.end() || size_ > limits::cases) return;
  Axis axis{&setting, fields, position_of(**free), setting.values};
  if (has_range(setting, first)) axis.values = members_.emplace_back(expand_ranges(setting, first));
  if (axis.values.empty()) fail(setting.place, setting.shown_key() + " is an empty list");
  if (first.many == Many::refused && axis.values.size() > 1) {
    fail(setting.place, setting.shown_key() + " takes one value, and cannot be swept");
  }
  const auto length = [](const Word& value) { return value.text.size(); };
  text_bytes_ += length(*std::ranges::max_element(axis.values, {}, length));
  size_ = std::min(size_ * axis.values.size(), limits::cases + 1);
  for (const Field* row : fields) {
    if (is_free(row)) owners_[position_of(*row)] = &setting;
  }
  axes_.push_back(axis);
}

void Sweep::collect(const Setting& setting, const Field& row) {
  // A tensor's file and a shader's parameter are those of the strongest layer; tags add up.
  const auto key_of = [&](std::string_view text) {
    return row.label ? std::string(text) : canonical_word(text.substr(0, text.find('=')));
  };
  std::set<std::string> taken;
  for (const FieldValue& value : row.get(common_)) taken.insert(key_of(to_text(value)));
  for (const Word& value : setting.values) {
    text_bytes_ += sizeof(std::string) + value.text.size();
    if (!taken.contains(key_of(value.text))) apply(row, setting, value, common_);
  }
}

void Sweep::add_fields_from_files() {
  try {
    for (const auto& [key, value] : adopt_files(common_)) {
      put(from_files_, key, {to_text(value), place_});
    }
  } catch (const InputError& error) {
    fail(place_, error.what());
  }
  for (const Setting& setting : from_files_) add(setting, fields_for(*operation_, setting.key));
}

const Sweep::Axis* Sweep::axis_of(const Field& row) const {
  const auto found = std::ranges::find(axes_, owners_[position_of(row)], &Axis::setting);
  return found == axes_.end() ? nullptr : &*found;
}

const Sweep::Axis* Sweep::axis_of(std::string_view field_name) const {
  const auto rows = fields_for(*operation_, field_name);
  return rows.size() == 1 ? axis_of(*rows[0]) : nullptr;
}

Case Sweep::without_fast_mode_settings(Case the_case) const {
  for (const Axis& axis : axes_) {
    if (axis.setting->fast_mode_only) axis.rows[0]->reset(the_case);
  }
  return the_case;
}

void Sweep::check_complete() const {
  if (size() > limits::cases) return;  // Some settings were left out, and the caller refuses.
  std::vector<std::string> missing;
  for (const Field& row : operation_->fields) {
    if (!row.required || axis_of(row) != nullptr) continue;
    const auto shown = [&](std::string_view key) {
      return place_.source == nullptr ? flag_name(key) : std::string(key);
    };
    missing.push_back(shown(row.name));
    if (row.shorthand.empty() || row.spelled_out) continue;
    missing.back() += fmt::format(" (or {})", shown(row.shorthand));
  }
  if (!missing.empty()) {
    fail(place_, fmt::format("{} needs {}", operation_->name, fmt::join(missing, ", ")));
  }
}

void Sweep::check_valid(const Case& the_case) const {
  for (const Axis& axis : axes_) {
    const Axis* other = axis.rows[0]->excludes.empty() ? nullptr : axis_of(axis.rows[0]->excludes);
    if (other == nullptr) continue;
    if (other->rows[0]->get(the_case) != other->rows[0]->get(common_)) {
      fail(axis.setting->place,
           fmt::format("{} cannot be given together with {}", axis.setting->shown_key(),
                       other->setting->shown_key()));
    }
  }
  try {
    validate(the_case.problem, the_case.mode);
  } catch (const InvalidArgument& error) {
    const Axis* axis = axis_of(error.field());
    const bool in_file = axis != nullptr && axis->setting->place.source != nullptr;
    fail(in_file ? axis->values[0].place : place_, error.what());
  }
}

std::size_t Sweep::size() const { return size_; }

std::size_t Sweep::text_bytes() const { return text_bytes_; }

void Sweep::for_each(const std::function<void(const Case&)>& visit) const {
  Case the_case = common_;
  std::vector<std::size_t> at(axes_.size(), 0);
  for (std::size_t changed = 0;;) {
    for (std::size_t i = changed; i < axes_.size(); ++i) {
      for (const Field* row : axes_[i].rows) {
        if (owners_[position_of(*row)] != axes_[i].setting) continue;
        apply(*row, *axes_[i].setting, axes_[i].values[at[i]], the_case);
      }
    }
    const auto finish = [&](const Case& complete) {
      check_valid(complete);
      visit(complete);
    };
    the_case.mode == Mode::fast ? finish(the_case) : finish(without_fast_mode_settings(the_case));
    for (changed = axes_.size(); changed > 0; --changed) {
      if (++at[changed - 1] < axes_[changed - 1].values.size()) break;
      at[changed - 1] = 0;
    }
    if (changed-- == 0) return;
  }
}

}  // namespace onegpu::app
