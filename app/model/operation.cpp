#include "model/operation.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <unordered_map>

#include "model/text.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app {
namespace {

void add_once(std::vector<std::string_view>& keys, std::string_view key) {
  if (!key.empty() && std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
}

using FieldIndex = std::unordered_map<std::string_view, std::vector<const Field*>>;

FieldIndex index_of(const OperationModel& operation) {
  FieldIndex index;
  for (const auto table : {std::span(operation.fields), case_options()}) {
    for (const Field& row : table) {
      index[row.name].push_back(&row);
      if (!row.shorthand.empty()) index[row.shorthand].push_back(&row);
    }
  }
  return index;
}

/// Calls `visit(dtype, overrides)` with the fields that stand in for `dtype`, if there are any.
template <typename Visit>
void visit_types(Problem& problem, Visit visit) {
  if (auto* p = std::get_if<GemmProblem>(&problem))
    visit(p->dtype, std::array{&p->dtype_a, &p->dtype_b});
  if (auto* p = std::get_if<ConvProblem>(&problem)) {
    visit(p->dtype, std::array{&p->dtype_x, &p->dtype_w, &p->dtype_y});
  }
}

template <typename P>
void require_no_permission(const P* problem) {
  if (problem == nullptr) return;
  const auto refuse = [](const std::string& field, std::string_view value) {
    throw InvalidArgument(field, field + " is " + std::string(value) +
                                     ", but deterministic mode allows no loss of precision");
  };
  if (problem->narrow_to != Narrowing::none) refuse("narrow_to", name(problem->narrow_to));
  if (problem->accumulate != DType::f32) refuse("accumulate", name(problem->accumulate));
}

Problem resolved_by_library(const Problem& problem) {
  return std::visit([](const auto& held) { return Problem(resolve(held)); }, problem);
}

}  // namespace

std::span<const OperationModel> operation_models() {
  static const std::array<OperationModel, std::variant_size_v<Problem>> models{
      gemm_model(),
      conv_model(),
      filter_model(),
  };
  return models;
}

const OperationModel& model_of(const Problem& problem) {
  return operation_models()[problem.index()];
}

const OperationModel& model_named(std::string_view name) {
  const std::string word = canonical_word(name);
  std::vector<std::string_view> names;
  for (const OperationModel& model : operation_models()) {
    if (model.name == word) return model;
    names.push_back(model.name);
  }
  throw InputError(unknown_word("operation", name, names));
}

std::span<const Field* const> fields_for(const OperationModel& operation, std::string_view key) {
  static const auto indices = [] {
    std::vector<FieldIndex> all;
    for (const OperationModel& model : operation_models()) all.push_back(index_of(model));
    return all;
  }();
  const FieldIndex& index = indices[operation.blank.index()];
  const auto found = index.find(key);
  if (found == index.end()) return {};
  return found->second;
}

std::span<const Field* const> fields_for(std::string_view key) {
  for (const OperationModel& model : operation_models()) {
    if (auto found = fields_for(model, key); !found.empty()) return found;
  }
  return {};
}

bool has_field(const Case& the_case, const Field& row) {
  return row.needs.empty() ||
         !fields_for(model_of(the_case.problem), row.needs).front()->get(the_case).empty();
}

std::vector<std::string_view> keys_of(const OperationModel& operation) {
  std::vector<std::string_view> keys;
  for (const auto table : {std::span(operation.fields), case_options()}) {
    for (const Field& row : table) {
      add_once(keys, row.shorthand);
      add_once(keys, row.name);
    }
  }
  return keys;
}

std::vector<std::string_view> keys_of_all_operations() {
  std::vector<std::string_view> keys;
  for (const OperationModel& model : operation_models()) {
    for (const std::string_view key : keys_of(model)) add_once(keys, key);
  }
  return keys;
}

Problem with_fewest_types(Problem problem) {
  visit_types(problem, [](DType& dtype, const auto& overrides) {
    const DType first = overrides.front()->value_or(dtype);
    for (std::optional<DType>* type : overrides) {
      *type = type->value_or(dtype);
      if (*type == first) type->reset();
    }
    dtype = first;
  });
  return problem;
}

Problem resolved(const Problem& problem) {
  Problem full = with_fewest_types(resolved_by_library(problem));
  visit_types(full, [](DType dtype, const auto& overrides) {
    for (std::optional<DType>* type : overrides) *type = type->value_or(dtype);
  });
  return full;
}

void validate(const Case& the_case) {
  resolved_by_library(the_case.problem);
  if (the_case.mode != Mode::deterministic) return;
  require_no_permission(std::get_if<GemmProblem>(&the_case.problem));
  require_no_permission(std::get_if<ConvProblem>(&the_case.problem));
}

}  // namespace onegpu::app
