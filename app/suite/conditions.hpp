// Changes that bring cases closer to how their models are run.
#pragma once

#include "suite/workload.hpp"

namespace onegpu::app {

/// Gives fast cases TF32 for f32 inputs, a 16-bit output for 16-bit inputs, and channels last.
void run_like_pytorch(Workload& workload);

/// A model's other layers push each layer's weights out of the caches, so its total needs cold
/// times. Cases that take one sample are only about correctness, and get none.
void time_models_cold_too(Workload& workload);

}  // namespace onegpu::app
