// Does one job on a back end of ggml's.
#pragma once

#include <ggml-backend.h>

#include "ggml/gpu_clock.hpp"
#include "ggml/job.hpp"

namespace onegpu::app::ggml {

/// Writes the output, and returns the answer. Throws Unsupported or Error.
Json run_job(ggml_backend_t backend, GpuClock& clock, const Job& job);

}  // namespace onegpu::app::ggml
