#version 460
#extension GL_GOOGLE_include_directive : require
// Both passes of a separable filter in one dispatch. First each thread sums runs of PART_X pixels
// along their row, for the tile and the rows above and below it, into shared memory. Then each sums
// runs of PART_Y cells down their column. Every pixel is read once a run and goes to all its sums.
#include "filter/prelude.glsl"
#include "filter/cells.glsl"

const int HALO_ROWS = TILE_Y + 2 * RADIUS_Y;
const int RUN_CHUNKS = (PART_X + 2 * REACH) / 4;
// A gap after every eight cells puts neighbouring runs in different banks.
const int ROW_SLOTS = TILE_CELLS + TILE_CELLS / 8;
shared vec4 row_sums[HALO_ROWS * ROW_SLOTS];

int slot(int cell, int row) { return row * ROW_SLOTS + cell + (cell >> 3); }

void sum_along_row(ivec2 origin, int x, int row) {
  ivec2 first = origin + ivec2(x - REACH, row - RADIUS_Y);
  uvec4 chunks[RUN_CHUNKS];
  if (has_chunks(first.x, 4 * RUN_CHUNKS)) {
    [[unroll]] for (int i = 0; i < RUN_CHUNKS; ++i) {
      chunks[i] = load_inner_chunk(first.x + 4 * i, first.y);
    }
  } else {
    [[unroll]] for (int i = 0; i < RUN_CHUNKS; ++i) {
      chunks[i] = load_any_chunk(first.x + 4 * i, first.y);
    }
  }
  vec4 sums[PART_X];
  [[unroll]] for (int i = 0; i < PART_X; ++i) sums[i] = empty_sum();
  [[unroll]] for (int j = 0; j < PART_X + 2 * RADIUS_X; ++j) {
    int place = j + REACH - RADIUS_X;
    vec4 value = channels(chunks[place / 4][place % 4]);
    [[unroll]] for (int i = 0; i < PART_X; ++i) {
      if (i <= j && j - i < TAPS_X) sums[i] = accumulate(sums[i], row_weight(0, j - i), value);
    }
  }
  [[unroll]] for (int i = 0; i < PART_X; i += CELL) {
    row_sums[slot((x + i) / CELL, row)] = CELL_AT(sums, i);
  }
}

void sum_down_column(ivec2 origin, int cell, int y) {
  vec4 sums[PART_Y];
  [[unroll]] for (int i = 0; i < PART_Y; ++i) sums[i] = empty_sum();
  [[unroll]] for (int j = 0; j < PART_Y + 2 * RADIUS_Y; ++j) {
    vec4 value = row_sums[slot(cell, y + j)];
    [[unroll]] for (int i = 0; i < PART_Y; ++i) {
      if (i <= j && j - i < TAPS_Y) sums[i] = accumulate(sums[i], column_weight(j - i), value);
    }
  }
  [[unroll]] for (int i = 0; i < PART_Y; ++i) {
    store_cell(origin.x + cell * CELL, origin.y + y + i, sums[i]);
  }
}

void main() {
  ivec2 origin = tile_origin();
  uint across = TILE_X / PART_X;
  [[dont_unroll]] for (uint run = thread_number(); run < across * HALO_ROWS; run += THREADS) {
    sum_along_row(origin, int(run % across) * PART_X, int(run / across));
  }
  barrier();
  uint cells = TILE_CELLS;
  [[dont_unroll]] for (uint run = thread_number(); run < cells * TILE_Y / PART_Y; run += THREADS) {
    sum_down_column(origin, int(run % cells), int(run / cells) * PART_Y);
  }
}
