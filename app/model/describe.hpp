// What a case is called. All of it comes from the operations' field tables.
#pragma once

#include <string>
#include <string_view>

#include "model/case.hpp"
#include "model/result.hpp"

namespace onegpu::app {

std::string_view operation_name(const Problem& problem);

std::string case_id(const Case& the_case);

/// A shell command that runs this case alone.
std::string rerun_command(const Case& the_case);

/// The case's result before it has run: all that describes it, with the status `planned`.
Result planned_result(const Case& the_case);

}  // namespace onegpu::app
