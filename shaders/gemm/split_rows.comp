#version 460
#extension GL_GOOGLE_include_directive : require
// Finds the ranges of TILE_M whole rows of A and splits them, while they are still in the cache.
// Neighbouring threads take the rows, and each has eight k at a time.
#include "common/prelude.glsl"
#include "gemm/loader.glsl"
#include "common/planes.glsl"

const uint STEP = THREADS / TILE_M * 8;
const uint AT_ONCE = 2;
shared uint ranges[TILE_M][2];

void main() {
  uint down = divide_up(args.m, TILE_M);
  enter_batch(workgroup_number() / down, 0);
  uint own = gl_LocalInvocationID.x % TILE_M;
  uint first_k = gl_LocalInvocationID.x / TILE_M * 8;
  uint row = workgroup_number() % down * TILE_M + own;
  Row source = locate_row(A, row);
  if (first_k == 0) ranges[own] = uint[2](0, 0);
  barrier();

  Step start = locate_step(A, 0);
  uvec2 range = uvec2(0);
  for (uint k = first_k; k < args.k_end; k += AT_ONCE * STEP) {
    [[unroll]] for (uint i = 0; i < AT_ONCE * PIECES; ++i) {
      uvec4 chunk = load_chunk(A, source, start, k + i / PIECES * STEP + i % PIECES * CHUNK, 0);
      [[unroll]] for (uint e = 0; e < 4; ++e) range = max(range, range_of(uintBitsToFloat(chunk[e])));
    }
  }
  atomicMax(ranges[own][0], range.x);
  atomicMax(ranges[own][1], range.y);
  barrier();
  if (row >= args.m) return;
  range = uvec2(ranges[own][0], ranges[own][1]);
  if (first_k == 0) Pairs(args.ranges_a).at[row_of_batch(row)] = range;

  for (uint k = first_k; k < args.k_end; k += STEP) {
    uvec4 pieces[PIECES];
    [[unroll]] for (uint i = 0; i < PIECES; ++i) {
      pieces[i] = load_chunk(A, source, start, k + i * CHUNK, 0);
    }
    store_planes(row, k / 8, pieces, range);
  }
}
