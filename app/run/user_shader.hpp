// A user's own compute shader, as GLSL or SPIR-V. docs/diagnosis.md gives its interface.
#pragma once

#include <string>

#include "run/program.hpp"
#include "run/spirv_module.hpp"

namespace onegpu::app {

/// Throws InputError, with glslang's file and line where the source has an error.
SpirvModule load_shader(const std::string& path, const Operation& operation);

/// Its calls must all be recorded with the same buffers.
Program shader_program(const Device& device, const SpirvModule& module);

}  // namespace onegpu::app
