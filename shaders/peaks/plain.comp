#version 460
#extension GL_GOOGLE_include_directive : require
// Multiplies and adds with no loads between them. Each thread holds CHAINS sums in registers.
#include "peaks/arguments.glsl"

layout(constant_id = 2) const uint ROUNDS = 8;  // In one step, so that the loop costs next to nothing.
layout(constant_id = 3) const uint UNFUSED = 0;

float rounded_twice(float x, float factor, float term) {
  precise float result = x * factor + term;
  return result;
}

void main() {
  // Each thread reads its own, or a compiler could do the work once for the whole subgroup.
  const float one = Floats(args.source).at[gl_LocalInvocationIndex];
  float sums[CHAINS];
  [[unroll]] for (uint i = 0; i < CHAINS; ++i) sums[i] = one * i;

  for (uint step = 0; step < args.steps; ++step) {
    [[unroll]] for (uint turn = 0; turn < ROUNDS * CHAINS; ++turn) {
      const uint i = turn % CHAINS;
      if (UNFUSED != 0) {
        sums[i] = rounded_twice(sums[i], one, one);
      } else {
        sums[i] = fma(sums[i], one, one);
      }
    }
  }

  float total = 0;
  [[unroll]] for (uint i = 0; i < CHAINS; ++i) total += sums[i];
  Floats(args.target).at[workgroup_number() * gl_WorkGroupSize.x + gl_LocalInvocationIndex] = total;
}
