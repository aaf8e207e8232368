#version 460
#extension GL_GOOGLE_include_directive : require
// Packs a matrix into chunk planes. A thread has one chunk of the target.
#include "common/prelude.glsl"
#include "packing/source.glsl"
#include "loaders/only_matrices.glsl"
#include "packing/planes.glsl"

void main() {
  uvec2 block = locate_block(args.k);
  uint thread = gl_LocalInvocationID.x;
  // Where reading and writing run crosswise, 32 threads take 8 rows by 4 chunks.
  const uint ALONG = SOURCE_LAYOUT == ALONG_K ? 4 : TARGET_ORDER == ALONG_K ? 2 : 1;
  uint row = block.x + thread / ALONG % BLOCK_ROWS;
  uint k = block.y + TARGET_CHUNK * (thread / (ALONG * BLOCK_ROWS) * ALONG + thread % ALONG);
  if (row >= args.rows || k >= args.k) return;
  View view = source();
  uvec4 pieces[PIECES];
  [[unroll]] for (uint i = 0; i < PIECES; ++i) {
    pieces[i] = load_matrix_chunk(view, locate_matrix_row(view, row), locate_matrix_step(view, 0),
                                  k + i * SOURCE_CHUNK, 0);
  }
  store_planes(row, k / TARGET_CHUNK, pieces, stored_range(range_index(row)));
}
