// Times a call by the warm-up and the stopping rule of our own kernels.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "ggml/call_batch.hpp"

namespace onegpu::app::ggml {

struct Samples {
  std::vector<double> times_us;  ///< Of one call.
  std::size_t calls_each = 1;
};

/// The call has been run before, so its pipelines are built.
Samples time_calls(ggml_backend_t backend, const Call& call, const Rotation& rotation,
                   std::optional<std::size_t> iterations);

}  // namespace onegpu::app::ggml
