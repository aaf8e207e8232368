#version 460
#extension GL_GOOGLE_include_directive : require
// Empties m ranges.
#include "common/prelude.glsl"

void main() {
  uint index = workgroup_number() * THREADS + gl_LocalInvocationID.x;
  if (index < args.m) Pairs(args.ranges_a).at[index] = uvec2(0);
}
