// Loads of 16 bytes from device memory. Each brings its neighbours into the L2 cache for the next
// step.
#pragma once

#include "hopper/prelude.cuh"

DEVICE uint4 load_chunk(const char* address) {
  uint4 chunk;
  asm volatile("ld.global.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(chunk.x), "=r"(chunk.y), "=r"(chunk.z), "=r"(chunk.w)
               : "l"(address));
  return chunk;
}

/// Where `wanted` is false, nothing is read and the result is undefined.
DEVICE uint4 load_chunk_if(bool wanted, const char* address) {
  uint4 chunk;
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %5, 0;\n"
      "  @p ld.global.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4]; }"
      : "=r"(chunk.x), "=r"(chunk.y), "=r"(chunk.z), "=r"(chunk.w)
      : "l"(address), "r"(uint{wanted}));
  return chunk;
}
