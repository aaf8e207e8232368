// The lines of ggml's test-backend-ops, such as MUL_MAT(type_a=f16,type_b=f32,m=16,n=1,k=256,...).
#pragma once

#include <optional>
#include <string_view>

#include "import/log/logged_call.hpp"

namespace onegpu::app {

/// Finds a product or a convolution; ggml's other operations are no calls of ours.
std::optional<LoggedCall> find_ggml_test(std::string_view line, const Place& place);

}  // namespace onegpu::app
