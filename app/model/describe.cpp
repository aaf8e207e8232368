#include "model/describe.hpp"

#include <algorithm>

#include "model/guest.hpp"
#include "model/operation.hpp"
#include "model/text.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app {
namespace {

Case case_of(const Problem& problem) {
  Case the_case;
  the_case.problem = problem;
  return the_case;
}

/// Whether resolve() would give the field the value that it has in `full`.
bool follows_from_the_rest(const Field& row, const Case& full) {
  Case without = full;
  row.reset(without);
  try {
    return resolved(without.problem) == full.problem;
  } catch (const InvalidArgument&) {
    return false;
  }
}

/// Puts a shorthand in the place of its fields where they all have one value.
void shorten(FieldValues& values, const Case& the_case, std::string_view shorthand) {
  std::vector<const Field*> rows;
  for (const Field* row : fields_for(model_of(the_case.problem), shorthand)) {
    if (has_field(the_case, *row)) rows.push_back(row);
  }
  const auto first = std::ranges::find(values, rows[0]->name, &FieldValues::value_type::first);
  if (values.end() - first < std::ssize(rows)) return;
  const auto same = [&](const Field* row, const auto& value) {
    return value.first == row->name && value.second == first->second;
  };
  if (!std::equal(rows.begin(), rows.end(), first, same)) return;
  first->first = shorthand;
  values.erase(first + 1, first + std::ssize(rows));
}

void append_flag(std::string& command, std::string_view key, const FieldValue& value) {
  command += ' ';
  command += flag_name(key);
  if (value == FieldValue(true)) return;
  const std::string text = to_text(value);
  // Apart from its flag, a value that starts with a dash could be taken for another.
  command += text.starts_with('-') || value == FieldValue(false) ? '=' : ' ';
  command += shell_word(text);
}

std::string id_from(const Case& the_case, const FieldValues& fields) {
  std::string id(operation_name(the_case.problem));
  for (const auto& [key, value] : fields) {
    id.append("/").append(key);
    if (value != FieldValue(true)) id.append("=").append(to_text(value));
  }
  id.append("/").append(name(the_case.mode));
  if (!the_case.variant.empty()) id.append("/variant=").append(the_case.variant);
  if (the_case.by<GuestShader>()) id.append("/").append(guest_name(the_case));
  if (!the_case.matrix_units) id += "/no_matrix_units";
  if (the_case.portable) id += "/portable";
  if (the_case.prepared) id += "/prepared";
  if (the_case.by<GuestProgram>()) id.append("/").append(guest_name(the_case));
  return id;
}

std::string command_from(const Case& the_case, const FieldValues& fields) {
  std::string command = "onegpu-bench ";
  command += operation_name(the_case.problem);
  for (const auto& [key, value] : fields) append_flag(command, key, value);
  for (const auto& [row, values] : changed_options(the_case)) {
    if (row->label) continue;
    for (const FieldValue& value : values) append_flag(command, row->name, value);
  }
  if (const auto* program = the_case.by<GuestProgram>())
    append_flag(command, "backend", program->command);
  if (const auto* jobs = the_case.by<JobOutputs>())
    append_flag(command, "candidates", jobs->folder);
  return command;
}

FieldValues all_fields(const Problem& problem) {
  const Case full = case_of(resolved(problem));
  const auto& rows = model_of(problem).fields;
  FieldValues values;
  values.reserve(rows.size());
  for (const Field& row : rows) {
    if (!has_field(full, row)) continue;
    for (FieldValue& value : row.get(full)) values.emplace_back(row.name, std::move(value));
  }
  return values;
}

}  // namespace

std::string_view operation_name(const Problem& problem) { return model_of(problem).name; }

std::string variant_key(std::string_view operation, std::string_view variant) {
  return std::string(operation).append("/").append(variant);
}

std::string variant_key(const Case& the_case, std::string_view variant) {
  return variant_key(operation_name(the_case.problem), variant);
}

FieldValues changed_fields(const Problem& problem) {
  const OperationModel& model = model_of(problem);
  const Case usual = case_of(model.blank);
  const Case given = case_of(with_fewest_types(problem));
  const Case full = case_of(resolved(problem));
  // A field that was left out follows from the others as they were given, and resolve() may have
  // changed those, as it does a filter's radius.
  const bool is_as_given = std::ranges::all_of(
      model.fields, [&](const Field& row) { return row.derived || row.same(given, full); });
  FieldValues values;
  values.reserve(model.fields.size());
  for (const Field& row : model.fields) {
    // Beside required siblings, a field shows also at its default, as kernel_d does in kernel=1.
    const bool with_siblings = !row.needs.empty() && !row.shorthand.empty() &&
                               has_field(full, row) &&
                               fields_for(model, row.shorthand).front()->required;
    if (row.same(full, usual) && !with_siblings) continue;
    const bool was_left_out = is_as_given && row.same(given, usual);
    if (row.derived && (was_left_out || follows_from_the_rest(row, full))) continue;
    auto value = row.get(full);
    if (value.empty()) continue;
    values.emplace_back(row.name, std::move(value.front()));
    if (!row.shorthand.empty() && !row.spelled_out) shorten(values, full, row.shorthand);
  }
  return values;
}

std::vector<OptionValues> changed_options(const Case& the_case) {
  static const Case usual;
  std::vector<OptionValues> changed;
  for (const Field& row : case_options()) {
    if (!row.same(the_case, usual)) changed.push_back({&row, row.get(the_case)});
  }
  return changed;
}

std::string case_id(const Case& the_case) {
  return id_from(the_case, changed_fields(the_case.problem));
}

std::string rerun_command(const Case& the_case) {
  return command_from(the_case, changed_fields(the_case.problem));
}

Result planned_result(const Case& the_case) {
  const FieldValues changed = changed_fields(the_case.problem);
  Result result;
  result.id = id_from(the_case, changed);
  copy_labels(the_case, result);
  result.message = the_case.note;
  result.op = operation_name(the_case.problem);
  result.mode = the_case.mode;
  result.problem = all_fields(the_case.problem);
  result.matrix_units = the_case.matrix_units;
  result.portable = the_case.portable;
  result.prepared = the_case.prepared;
  result.variant_forced = !the_case.variant.empty();
  result.variant = the_case.variant;
  result.seed = the_case.seed;
  result.fresh_seed = the_case.fresh_seed;
  result.fill = name(the_case.fill);
  result.command = command_from(the_case, changed);
  if (is_guest(the_case)) result.guest = Guest{.name = guest_name(the_case)};
  return result;
}

void copy_labels(const Case& the_case, Result& result) {
  result.name = the_case.name;
  result.suite = the_case.suite;
  result.tags = the_case.tags;
  result.count = the_case.count;
  result.threshold = the_case.threshold;
  result.role = the_case.role.empty() ? std::nullopt : std::optional(the_case.role);
  result.recorded_us = the_case.recorded_us;
  result.recorded_share = the_case.recorded_share;
  result.stored_share = the_case.stored_share;
  result.uses = the_case.uses;
}

void add_line(Result& result, std::string_view line) {
  result.message.append(result.message.empty() ? "" : "\n").append(line);
}

}  // namespace onegpu::app
