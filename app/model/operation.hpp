// What flags, suites and ids know of each operation, and the options that every case has.
#pragma once

#include <array>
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

/// What `accumulate` can be: the first two of DType.
inline constexpr std::array<std::string_view, 2> sum_type_names{type_names[0], type_names[1]};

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

/// Whether the case has the field that this one needs, if it needs any.
bool has_field(const Case& the_case, const Field& row);

/// The operation's fields and shorthands, then the case options.
std::vector<std::string_view> keys_of(const OperationModel& operation);
std::vector<std::string_view> keys_of_all_operations();

/// The same problem, whose `dtype` is its first input's, and which gives only the types that
/// differ.
Problem with_fewest_types(Problem problem);

/// The problem with all that follows from it filled in. Throws InvalidArgument.
Problem resolved(const Problem& problem);

/// Throws InvalidArgument if the problem is invalid, or cannot be run in the case's mode.
void validate(const Case& the_case);

}  // namespace onegpu::app
