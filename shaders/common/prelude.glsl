// What every GEMM and convolution shader starts with. A pass declares its constants and arguments
// in .inc files, by the macros below. kernels/planning/interfaces.hpp reads the same files as C++.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#ifndef WORDS_ONLY
#extension GL_EXT_shader_16bit_storage : require
#endif

#define DEVICE  // Marks the functions of files that are CUDA C++ too.
#define VALUE(name, value) const uint name = value;
// glslang miscompiles a local constant that joins these with && or ||. Make such a one global.
#define CONSTANT(id, name, value) layout(constant_id = id) const uint name = value;
// The executor fills in the first two. All addresses come before the other arguments.
#define BEGIN_ARGUMENTS layout(push_constant) uniform Arguments { uint first_workgroup; float zero;
#define ADDRESS(name) uvec2 name;
#define WORD(name) uint name;
#define REAL(name) float name;
#define END_ARGUMENTS } args;

#include "common/values.inc"
#include "common/execution.inc"

layout(local_size_x_id = 0) in;

#define workgroup_number() (args.first_workgroup + gl_WorkGroupID.x)

uint divide_up(uint value, uint step) { return (value + step - 1) / step; }

#include "common/axes.glsl"
#include "common/elements.glsl"
#include "common/memory.glsl"
