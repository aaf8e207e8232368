#include "model/operation.hpp"

#include <algorithm>
#include <array>

#include "model/text.hpp"

namespace onegpu::app {
namespace {

void add_once(std::vector<std::string_view>& keys, std::string_view key) {
  if (!key.empty() && std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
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

std::vector<const Field*> fields_for(const OperationModel& operation, std::string_view key) {
  std::vector<const Field*> found;
  for (const auto table : {std::span(operation.fields), case_options()}) {
    for (const Field& row : table) {
      if (row.name == key) return {&row};
      if (row.shorthand == key && !key.empty()) found.push_back(&row);
    }
  }
  return found;
}

std::vector<const Field*> fields_for(std::string_view key) {
  for (const OperationModel& model : operation_models()) {
    if (auto found = fields_for(model, key); !found.empty()) return found;
  }
  return {};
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

Problem resolved(const Problem& problem) {
  return std::visit([](const auto& held) { return Problem(resolve(held)); }, problem);
}

}  // namespace onegpu::app
