// What a case is called. All of it comes from the operations' field tables.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/case.hpp"
#include "model/result.hpp"

namespace onegpu::app {

std::string_view operation_name(const Problem& problem);

/// What a profile calls a variant, as in "gemm/fallback".
std::string variant_key(std::string_view operation, std::string_view variant);
std::string variant_key(const Case& the_case, std::string_view variant);

/// The fewest fields that make this problem, with shorthands where all their axes agree.
FieldValues changed_fields(const Problem& problem);

struct Field;
struct OptionValues {
  const Field* option = nullptr;
  std::vector<FieldValue> values;
};

/// The case's options that are not at their defaults.
std::vector<OptionValues> changed_options(const Case& the_case);

/// As in "gemm/m=64/n=64/k=32/dtype=f16/trans_b/fast". Stored baselines depend on it.
std::string case_id(const Case& the_case);

/// A shell command that runs this case alone.
std::string rerun_command(const Case& the_case);

/// The case's result before it has run: all that describes it, with the status `planned`.
Result planned_result(const Case& the_case);

/// Gives the result what describes the case and changes nothing of its run.
void copy_labels(const Case& the_case, Result& result);

/// To the result's message.
void add_line(Result& result, std::string_view line);

}  // namespace onegpu::app
