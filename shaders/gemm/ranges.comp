#version 460
#extension GL_GOOGLE_include_directive : require
// Widens the range of each row of A by a block of TILE_M rows and TILE_K of k. A thread has one
// row, and 32 threads lie side by side in memory. Integer maxima do not depend on their order.
#include "common/prelude.glsl"
#include "gemm/loader.glsl"
#include "common/range.glsl"

const uint LANES = THREADS / TILE_M;
shared uvec2 lane_ranges[TILE_M][LANES + 1];

void main() {
  uvec2 block = locate_block(TILE_M, TILE_K, args.k_end);
  uint thread = gl_LocalInvocationID.x;
  uint row = A_LAYOUT == ALONG_K ? thread / LANES : thread % TILE_M;
  uint lane = A_LAYOUT == ALONG_K ? thread % LANES : thread / TILE_M;
  Row source = locate_row(A, block.x + row);
  Step step = locate_step(A, block.y);
  uvec2 range = uvec2(0);
  [[unroll]] for (uint k = 0; k < TILE_K; k += LANES * CHUNK) {
    uvec4 chunk = load_chunk(A, source, step, k + lane * CHUNK, 0);
    [[unroll]] for (uint i = 0; i < CHUNK; ++i) range = max(range, range_of(chunk_element(chunk, i)));
  }
  lane_ranges[row][lane] = range;
  barrier();
  if (thread >= TILE_M || block.x + thread >= args.m) return;
  range = uvec2(0);
  [[unroll]] for (uint other = 0; other < LANES; ++other) {
    range = max(range, lane_ranges[thread][other]);
  }
  uint index = 2 * (tile.batch * args.m + block.x + thread);
  atomicMax(Words(args.ranges_a).at[index], range.x);
  atomicMax(Words(args.ranges_a).at[index + 1], range.y);
}
