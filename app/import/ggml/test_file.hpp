// The input of test-backend-ops --test-file, which llama.cpp's export-graph-ops writes.
#pragma once

#include <optional>
#include <string_view>

#include "import/log/logged_call.hpp"

namespace onegpu::app {

/// A node of a model's graph, as numbers: its operation, type and sizes, its op_params, each
/// source's type, sizes and strides, and then its name.
std::optional<LoggedCall> find_ggml_node(std::string_view line, const Place& place);

}  // namespace onegpu::app
