// A problem's permissions, as ggml's requests for precision.
#pragma once

#include "ggml/job.hpp"

namespace onegpu::app::ggml {

/// For a product or attention. A back end is free to ignore them, which the check then shows.
void request_precision(ggml_tensor* node, const Job& job);

}  // namespace onegpu::app::ggml
