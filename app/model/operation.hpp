// What flags, suites and ids know of each operation, and the options that every case has.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "model/field.hpp"
#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"

namespace onegpu::app {

struct OperationModel {
  std::string_view name;
  std::string_view summary;
  std::string_view example;  ///< Arguments for the end of its help.
  Problem blank;             ///< With every default.
  /// Their order is that of the id, so a new field never comes between a shorthand's.
  std::vector<Field> fields;
  std::vector<std::string_view> inputs;  ///< The tensors that --input can name.
  std::vector<VariantInfo> (*variants)(const Capabilities&) = nullptr;
};

OperationModel gemm_model();
OperationModel conv_model();
OperationModel filter_model();

/// In the order of Problem's alternatives.
std::span<const OperationModel> operation_models();
const OperationModel& model_of(const Problem& problem);
/// Throws InputError.
const OperationModel& model_named(std::string_view name);

/// The mode, the seed and all else of a case that is not its problem.
std::span<const Field> case_options();

/// The fields that a canonical key sets: one, several for a shorthand, none if it is unknown.
std::span<const Field* const> fields_for(const OperationModel& operation, std::string_view key);
/// The same in the first operation that has the key.
std::span<const Field* const> fields_for(std::string_view key);

/// The operation's fields and shorthands, then the case options.
std::vector<std::string_view> keys_of(const OperationModel& operation);
std::vector<std::string_view> keys_of_all_operations();

/// The problem with all that follows from it filled in. Throws InvalidArgument.
Problem resolved(const Problem& problem);

}  // namespace onegpu::app
