// Pairs of 16-bit floats, each in one word.
#pragma once

#include "hopper/prelude.cuh"

/// The f16 or bf16 in the low half.
DEVICE float widen(uint type, uint pair) {
  if (type == BF16) return __uint_as_float(pair << 16);
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(static_cast<unsigned short>(pair)));
  return value;
}

DEVICE uint narrow_pair(uint type, float low, float high) {
  uint pair;
  asm("{ .reg .pred p; setp.eq.u32 p, %3, %4;\n"
      "@p cvt.rn.bf16x2.f32 %0, %2, %1; @!p cvt.rn.f16x2.f32 %0, %2, %1; }"
      : "=&r"(pair)
      : "f"(low), "f"(high), "r"(type), "n"(BF16));
  return pair;
}

DEVICE uint subtract_halves(uint a, uint b) {
  asm("sub.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

DEVICE uint multiply_halves(uint a, uint b) {
  asm("mul.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
