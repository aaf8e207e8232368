#version 460
#extension GL_GOOGLE_include_directive : require
// Each thread copies CHAINS chunks of 16 bytes, and neighbouring threads neighbouring chunks.
#include "peaks/arguments.glsl"

layout(buffer_reference, std430) buffer Chunks { uvec4 at[]; };

void main() {
  const uint threads = gl_WorkGroupSize.x;
  const uint first = workgroup_number() * CHAINS * threads + gl_LocalInvocationIndex;
  uvec4 chunks[CHAINS];
  [[unroll]] for (uint i = 0; i < CHAINS; ++i) chunks[i] = Chunks(args.source).at[first + i * threads];
  [[unroll]] for (uint i = 0; i < CHAINS; ++i) Chunks(args.target).at[first + i * threads] = chunks[i];
}
