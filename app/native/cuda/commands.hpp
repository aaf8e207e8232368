// Runs recorded steps on a CUDA stream.
#pragma once

#include "native/cuda/api.hpp"

namespace onegpu::app::cuda {

std::shared_ptr<Commands> make_commands(std::shared_ptr<Context> context);

}  // namespace onegpu::app::cuda
