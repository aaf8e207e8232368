// What follows the sums of a product or a convolution, as further nodes.
#pragma once

#include "ggml/call.hpp"

namespace onegpu::app::ggml {

ggml_tensor* scaled(const Call& call, ggml_tensor* values, float factor);
ggml_tensor* activated(const Call& call, ggml_tensor* values);
/// In the type that a field of the problem names, such as dtype_c.
ggml_tensor* stored_as(const Call& call, ggml_tensor* values, const std::string& type_field);

}  // namespace onegpu::app::ggml
