#version 460
#extension GL_GOOGLE_include_directive : require
// Packs the matrix A into chunk planes. A thread has eight k of one row, and a workgroup TILE_M
// rows by TILE_K.
#include "common/prelude.glsl"
#include "gemm/loader.glsl"
#include "common/planes.glsl"

void main() {
  uvec2 block = locate_block(TILE_M, TILE_K, args.k_end);
  uint thread = gl_LocalInvocationID.x;
  // Where reading and writing run crosswise, 32 threads take 8 rows by 4 chunks.
  const uint SIDE_BY_SIDE = A_LAYOUT == ALONG_K ? 4 : 1;
  uint row = block.x + thread / SIDE_BY_SIDE % TILE_M;
  uint k = block.y + 8 * (thread / (SIDE_BY_SIDE * TILE_M) * SIDE_BY_SIDE + thread % SIDE_BY_SIDE);
  if (row >= args.m || k >= args.k_end) return;
  uvec4 pieces[PIECES];
  [[unroll]] for (uint i = 0; i < PIECES; ++i) {
    pieces[i] = load_chunk(A, locate_row(A, row), locate_step(A, 0), k + i * CHUNK, 0);
  }
  store_planes(row, k / 8, pieces, PLANES == 2 ? row_range(row) : uvec2(0));
}
