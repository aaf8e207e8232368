// The lines that oneDNN writes with ONEDNN_VERBOSE=1.
#pragma once

#include <optional>
#include <string_view>

#include "import/log/logged_call.hpp"

namespace onegpu::app {

/// Finds the execution of a convolution or a product; other primitives are no calls of ours.
std::optional<LoggedCall> find_onednn_call(std::string_view line, const Place& place);

}  // namespace onegpu::app
