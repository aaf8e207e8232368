// A user's own compute shaders on a device. docs/your-kernel.md gives their interface.
#pragma once

#include "onegpu/resources.hpp"
#include "run/program.hpp"
#include "shader/shader_plan.hpp"

namespace onegpu::app {

/// Gives the buffer that a manifest means by a name.
using Buffers = std::function<BufferSlice(const std::string& name)>;

std::vector<std::uint32_t> with_addresses(const Words& block, const Buffers& buffers);
std::vector<ShaderBinding> bindings_of(const PlannedPass& pass, const Buffers& buffers);

/// Both must outlive the program.
Program shader_program(const Device& device, const UserShader& shader);

/// The most that any pass takes. Throws Unsupported if the device cannot run one.
Resources resources_of(const Device& device, const ShaderPlan& plan);

}  // namespace onegpu::app
