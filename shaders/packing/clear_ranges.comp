#version 460
#extension GL_GOOGLE_include_directive : require
// Empties ranges. A thread has one.
#include "common/prelude.glsl"
#include "packing/clear_ranges.inc"

void main() {
  uint index = workgroup_number() * THREADS + gl_LocalInvocationID.x;
  if (index < args.count) Pairs(args.ranges).at[index] = uvec2(0);
}
