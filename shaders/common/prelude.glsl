// What every GEMM and convolution shader starts with: its constants and its arguments.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#ifndef WORDS_ONLY
#extension GL_EXT_shader_16bit_storage : require
#endif

// glslang miscompiles a local constant that joins these with && or ||. Make such a one global.
#define CONSTANT(id, name, value) layout(constant_id = id) const uint name = value;
#define VALUE(name, value) const uint name = value;
#include "common/constants.inc"

layout(local_size_x_id = 0) in;

// out[batch] = a[batch] * transpose(b[batch]), where a has m rows and b has n. Leading dimensions
// and strides count elements. Product::dispatch() fills this in.
layout(push_constant) uniform Arguments {
  uint first_workgroup;
  float zero;
  uvec2 a, b, out_, bias, residual;
  uvec2 partial_sums;
  uvec2 ranges_a, ranges_b;
  uint m, n;
  uint k_begin, k_end;
  uint slice_length, slices;  // Workgroups share k out in slices.
  uint lda, ldb, ldc;
  uint stride_a, stride_b, stride_c;
  float alpha, beta;
} args;

const uint A = 0;
const uint B = 1;
const uint PIXELS = OUT_H * OUT_W;

uint workgroup_number() { return args.first_workgroup + gl_WorkGroupID.x; }
uint divide_up(uint value, uint step) { return (value + step - 1) / step; }

#include "common/elements.glsl"
