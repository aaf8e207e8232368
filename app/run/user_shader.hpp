// A user's own compute shaders on a device. docs/your-kernel.md gives their interface.
#pragma once

#include "onegpu/resources.hpp"
#include "run/program.hpp"
#include "shader/shader_plan.hpp"

namespace onegpu::app {

/// Both must outlive the program.
Program shader_program(const Device& device, const UserShader& shader);

/// The most that any pass takes. Throws Unsupported if the device cannot run one.
Resources resources_of(const Device& device, const ShaderPlan& plan);

}  // namespace onegpu::app
