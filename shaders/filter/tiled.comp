#version 460
#extension GL_GOOGLE_include_directive : require
// The tile and its halo go to shared memory. Each thread then takes all taps of PART_X neighbours
// in one row from there.
#include "filter/prelude.glsl"

// The window reads one chunk ahead.
const int HALO_CHUNKS = (TILE_X + 2 * REACH) / 4 + 1;
const int HALO_ROWS = TILE_Y + 2 * RADIUS_Y;
shared uvec4 halo[HALO_ROWS * HALO_CHUNKS];

uvec4 chunk_at(int x, int y) { return halo[(y + RADIUS_Y) * HALO_CHUNKS + ((x + REACH) >> 2)]; }
#include "filter/sliding_row.glsl"

void main() {
  ivec2 origin = tile_origin();
  for (int i = thread_number(); i < HALO_ROWS * HALO_CHUNKS; i += THREADS) {
    halo[i] =
        load_chunk(origin.x - REACH + i % HALO_CHUNKS * 4, origin.y - RADIUS_Y + i / HALO_CHUNKS);
  }
  barrier();

  int x = thread_number() % (TILE_X / PART_X) * PART_X;
  int y = thread_number() / (TILE_X / PART_X);
  vec4 sums[PART_X];
  [[unroll]] for (int i = 0; i < PART_X; ++i) sums[i] = empty_sum();
  for (int row = 0; row < TAPS_Y; ++row) {
    vec4 row_sums[PART_X];
    [[unroll]] for (int i = 0; i < PART_X; ++i) row_sums[i] = start_row(sums[i]);
    add_row(row_sums, x, y + row - RADIUS_Y, row);
    [[unroll]] for (int i = 0; i < PART_X; ++i) sums[i] = finish_row(sums[i], row, row_sums[i]);
  }
  [[unroll]] for (int i = 0; i < PART_X; i += 4) {
    store_chunk(origin.x + x + i, origin.y + y, sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
  }
}
