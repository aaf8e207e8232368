#version 460
#extension GL_GOOGLE_include_directive : require
// The second pass of a separable filter. A thread sums PART_Y cells, one below the other, from a
// window that slides down the row sums in registers.
#include "filter/prelude.glsl"
#include "filter/cells.glsl"

const int STEP = 4;
const int WINDOW = PART_Y + STEP;

// Row 0 lies RADIUS_Y above the band. A row beyond the last is in no sum that is stored.
vec4 row_sum(int x, int row) {
  int cells = (args.width + CELL - 1) / CELL;
  row = min(row, args.rows + 2 * RADIUS_Y - 1);
  return uintBitsToFloat(InputChunks(args.row_sums).at[row * cells + x / CELL]);
}

void main() {
  ivec2 at = tile_origin() +
             ivec2(thread_number() % TILE_CELLS * CELL, thread_number() / TILE_CELLS * PART_Y);
  if (at.x >= args.width || at.y >= args.rows) return;
  vec4 sums[PART_Y];
  vec4 window[WINDOW];
  [[unroll]] for (int i = 0; i < PART_Y; ++i) {
    sums[i] = empty_sum();
    window[i] = row_sum(at.x, at.y + i);
  }
  for (int first = 0; first < TAPS_Y; first += STEP) {
    [[unroll]] for (int j = PART_Y; j < WINDOW; ++j) window[j] = row_sum(at.x, at.y + first + j);
    [[unroll]] for (int j = 0; j < STEP; ++j) {
      if (first + j < TAPS_Y) {
        float factor = column_weight(first + j);
        [[unroll]] for (int i = 0; i < PART_Y; ++i) {
          sums[i] = accumulate(sums[i], factor, window[i + j]);
        }
      }
    }
    [[unroll]] for (int i = 0; i < PART_Y; ++i) window[i] = window[i + STEP];
  }
  [[unroll]] for (int i = 0; i < PART_Y; ++i) store_cell(at.x, args.top + at.y + i, sums[i]);
}
