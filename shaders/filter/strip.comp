#version 460
#extension GL_GOOGLE_include_directive : require
// For separable weights and large images. A thread walks down a strip of four columns. It sums each
// row once, and adds that to the sums of all the results that the row reaches, which it keeps in
// registers. So few sums are computed twice, and there is no shared memory.
#include "filter/prelude.glsl"

const int ROW_CHUNKS = 1 + REACH / 2;

uvec4 next_row[ROW_CHUNKS];
// open_sums[i] has the first i + 1 rows of the kernel.
vec4 open_sums[TAPS_Y][4];

void load_row(int x, int y) {
  if (has_chunks(x - REACH, 4 * ROW_CHUNKS)) {
    [[unroll]] for (int i = 0; i < ROW_CHUNKS; ++i) {
      next_row[i] = load_inner_chunk(x - REACH + 4 * i, y);
    }
  } else {
    [[unroll]] for (int i = 0; i < ROW_CHUNKS; ++i) {
      next_row[i] = load_any_chunk(x - REACH + 4 * i, y);
    }
  }
}

void sum_row(uvec4 chunks[ROW_CHUNKS], out vec4 sums[4]) {
  [[unroll]] for (int i = 0; i < 4; ++i) sums[i] = empty_sum();
  [[unroll]] for (int j = 0; j < 4 + 2 * RADIUS_X; ++j) {
    int place = j + REACH - RADIUS_X;
    vec4 value = channels(chunks[place / 4][place % 4]);
    [[unroll]] for (int i = 0; i < 4; ++i) {
      if (i <= j && j - i < TAPS_X) sums[i] = accumulate(sums[i], row_weight(0, j - i), value);
    }
  }
}

// Each sum moves on by one place as it takes the row, so the last place has a finished one.
void add_to_open_sums(vec4 row_sums[4]) {
  [[unroll]] for (int done = 0; done < TAPS_Y; ++done) {
    int tap = TAPS_Y - 1 - done;
    [[unroll]] for (int i = 0; i < 4; ++i) {
      vec4 so_far = tap == 0 ? empty_sum() : open_sums[max(tap - 1, 0)][i];
      open_sums[tap][i] = accumulate(so_far, column_weight(tap), row_sums[i]);
    }
  }
}

void store_finished(int x, int y) {
  const int LAST = TAPS_Y - 1;
  store_chunk(x, y, open_sums[LAST][0], open_sums[LAST][1], open_sums[LAST][2], open_sums[LAST][3]);
}

void main() {
  ivec2 at = tile_origin() + ivec2(4 * thread_number(), 0);
  if (at.x >= args.width) return;
  [[unroll]] for (int i = 0; i < TAPS_Y * 4; ++i) open_sums[i / 4][i % 4] = vec4(0);
  load_row(at.x, at.y - RADIUS_Y);
  int end = min(at.y + TILE_Y, args.height);
  [[dont_unroll]] for (int y = at.y - 2 * RADIUS_Y; y < end; ++y) {
    uvec4 chunks[ROW_CHUNKS];
    [[unroll]] for (int i = 0; i < ROW_CHUNKS; ++i) chunks[i] = next_row[i];
    load_row(at.x, y + RADIUS_Y + 1);
    vec4 row_sums[4];
    sum_row(chunks, row_sums);
    add_to_open_sums(row_sums);
    if (y >= at.y) store_finished(at.x, y);
  }
}
