// Runs recorded steps on an OpenCL queue.
#pragma once

#include "native/opencl/api.hpp"

namespace onegpu::app::opencl {

std::shared_ptr<Commands> make_commands(std::shared_ptr<const Context> context);

}  // namespace onegpu::app::opencl
