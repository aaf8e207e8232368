// The lines that ggml's tools print. Each becomes a call of the form that operations.hpp reads.
#pragma once

#include <optional>
#include <string_view>

#include "import/log/logged_call.hpp"

namespace onegpu::app {

/// `text` is NAME(PARAMETERS). Of an operation that is no problem of ours, only the name is kept.
LoggedCall ggml_call(std::string_view name, std::string_view text, const Place& place);

/// A test of test-backend-ops: on its console, in its CSV or SQL, or in a table that compares runs.
std::optional<LoggedCall> find_ggml_test(std::string_view line, const Place& place);

/// A line of GGML_VK_PERF_LOGGER=1, such as "MUL_MAT q4_K m=8 n=4 k=256: 32 x 3.5 us".
std::optional<LoggedCall> find_ggml_timing(std::string_view line, const Place& place);

}  // namespace onegpu::app
