#include "problems.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "onegpu/operations.hpp"
#include "status.hpp"

namespace onegpu::c {
namespace {

[[noreturn]] void refuse(const std::string& field, const std::string& complaint) {
  throw InvalidArgument(field, field + " " + complaint);
}

Activation activation_of(const onegpu_field& given) {
  const auto kind = static_cast<ActivationKind>(place_of(given.name, given.word, activation_names));
  Activation activation = Activation::with_defaults(kind);
  if (given.values == nullptr) return activation;
  if (given.count > 2) refuse(given.name, "takes at most two values");
  if (given.count > 0) activation.first = given.values[0];
  if (given.count > 1) activation.second = given.values[1];
  return activation;
}

ProblemValue value_of(const onegpu_field& given, const ProblemField& field) {
  if (field.kind == ValueKind::choice) return place_of(given.name, given.word, field.names);
  if (field.kind == ValueKind::activation) return activation_of(given);
  if (field.kind == ValueKind::reals) {
    const float* const first = &needed(given.values, given.name);
    return std::vector(first, first + given.count);
  }
  if (given.word != nullptr || given.values != nullptr) refuse(given.name, "takes a number");
  if (field.kind == ValueKind::toggle) return given.number != 0;
  if (field.kind == ValueKind::real) return static_cast<float>(given.number);
  if (given.number < 0 || given.number > 0x1p53 || given.number != std::floor(given.number)) {
    refuse(given.name, "must be a whole number from 0 to 2^53");
  }
  return static_cast<std::uint64_t>(given.number);
}

}  // namespace

std::uint64_t place_of(const char* field, const char* word,
                       std::span<const std::string_view> names) {
  const std::string given = word == nullptr ? "NULL" : word;
  const auto found = std::ranges::find(names, given);
  if (found != names.end()) return found - names.begin();
  std::string complaint = "is " + given + ", but must be one of";
  for (const std::string_view name : names) complaint.append(" ").append(name);
  refuse(field, complaint);
}

Problem problem_of(const char* operation, std::span<const onegpu_field> fields) {
  std::vector<std::string_view> names;
  for (const OperationInfo& row : operations()) names.push_back(row.name);
  const OperationInfo& row = operations()[place_of("operation", operation, names)];
  Problem problem = row.blank;
  for (const onegpu_field& given : fields) {
    const ProblemField& field = row.field(&needed(given.name, "a field's name"));
    field.set(problem, value_of(given, field));
  }
  return problem;
}

KernelOptions options_of(const onegpu_options& given) {
  KernelOptions options{.variant = given.variant == nullptr ? "" : given.variant,
                        .matrix_units = given.no_matrix_units == 0,
                        .prepared = given.prepared != 0,
                        .varying = given.varying == nullptr ? "" : given.varying,
                        .least = std::max<std::uint64_t>(given.least, 1),
                        .known_answers = given.no_known_answers == 0,
                        .portable = given.portable != 0};
  if (given.mode != nullptr)
    options.mode = static_cast<Mode>(place_of("mode", given.mode, mode_names));
  if (given.max_scratch_bytes != 0) options.max_scratch = given.max_scratch_bytes / sizeof(float);
  for (std::size_t i = 0; i < given.avoided_count; ++i) {
    options.avoided.emplace_back(
        &needed((&needed(given.avoided, "avoided"))[i], "an avoided variant"));
  }
  return options;
}

}  // namespace onegpu::c
