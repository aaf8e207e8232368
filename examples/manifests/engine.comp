// A GEMM as inference engines write it: the weights come first, both sides run along k, the types
// are macros, and the workgroup's size is a specialization constant.
#version 460
#include "elements.glsl"

layout(local_size_x_id = 0) in;

layout(push_constant) uniform Sizes {
  uint outputs, depth;
  uint weight_stride, token_stride, result_stride;
  float scale;
} p;

void main() {
  uint unit = gl_GlobalInvocationID.x;
  uint token = gl_WorkGroupID.y;
  if (unit >= p.outputs) return;

  float sum = 0;
  for (uint i = 0; i < p.depth; ++i) {
    sum += float(weights[unit * p.weight_stride + i]) * float(tokens[token * p.token_stride + i]);
  }
  results[token * p.result_stride + unit] = p.scale * sum;
}
