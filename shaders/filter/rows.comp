#version 460
#extension GL_GOOGLE_include_directive : require
// The first pass of a separable filter. A thread sums PART_X neighbours along their row. The band
// includes the rows that the column pass reaches, also those beyond the image.
#include "filter/prelude.glsl"
#include "filter/cells.glsl"

uvec4 chunk_at(int x, int y) { return load_chunk(x, y); }
#include "filter/sliding_row.glsl"

void main() {
  int across = TILE_X / PART_X;
  ivec2 at = tile_origin() + ivec2(thread_number() % across * PART_X, thread_number() / across);
  if (at.x >= args.width || at.y >= args.rows) return;
  vec4 sums[PART_X];
  [[unroll]] for (int i = 0; i < PART_X; ++i) sums[i] = empty_sum();
  add_row(sums, at.x, args.top + at.y, 0);

  int cells = (args.width + CELL - 1) / CELL;
  [[unroll]] for (int i = 0; i < PART_X; i += CELL) {
    if (at.x + i < args.width) {
      Chunks(args.row_sums).at[at.y * cells + (at.x + i) / CELL] =
          floatBitsToUint(CELL_AT(sums, i));
    }
  }
}
