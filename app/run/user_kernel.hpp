// A user's own CUDA or OpenCL kernels on a device. docs/your-kernel.md gives their interface.
#pragma once

#include <functional>
#include <memory>

#include "native/driver.hpp"
#include "run/program.hpp"
#include "shader/shader_plan.hpp"

namespace onegpu::app {

/// The driver, storing tensors in the types that the plan asks for. It must outlive the result.
std::unique_ptr<Accelerator> accelerator_for(const Driver& driver, const LaunchPlan& plan);

/// Both must outlive the program.
Program kernel_program(const Driver& driver, const UserShader& shader);

/// Records some arithmetic, for a ClockWatch.
std::function<void(Commands&)> plain_arithmetic(const Driver& driver, Api api);

}  // namespace onegpu::app
