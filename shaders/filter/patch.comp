#version 460
#extension GL_GOOGLE_include_directive : require
// For small kernels. A thread loads a patch of PART_X columns by PART_Y rows and its halo into
// registers, with all loads in flight at once, and needs neither shared memory nor a barrier.
// Four columns are one chunk. Fewer suit unaligned rows: neighbouring threads then touch
// neighbouring words.
#include "filter/prelude.glsl"

const int COLUMNS = PART_X + 2 * RADIUS_X;
const int ROWS = PART_Y + 2 * RADIUS_Y;

uint words[ROWS * COLUMNS];
vec4 sums[PART_Y * PART_X];

void load_row(int x, int y, int row) {
  bool is_chunk = PART_X * ALIGNED == 4;
  uvec4 own = is_chunk ? load_inner_chunk(x, y) : uvec4(0);
  [[unroll]] for (int j = 0; j < COLUMNS; ++j) {
    int offset = j - RADIUS_X;
    bool is_own = is_chunk && uint(offset) < 4;
    words[row * COLUMNS + j] = is_own ? own[offset & 3] : load_pixel(x + offset, y);
  }
}

void store_row(int x, int y, int first) {
  if (PART_X == 4) {
    store_chunk(x, y, sums[first], sums[first + 1], sums[first + 2], sums[first + 3]);
  } else {
    [[unroll]] for (int j = 0; j < PART_X; ++j) store_pixel(x + j, y, sums[first + j]);
  }
}

vec4 add_taps(vec4 sum, vec4 values[COLUMNS], int first, int kernel_row) {
  [[unroll]] for (int j = 0; j < TAPS_X; ++j) {
    sum = accumulate(sum, row_weight(kernel_row, j), values[first + j]);
  }
  return sum;
}

// Adds a row of the patch to every sum that reaches it.
void add_row(int row) {
  vec4 values[COLUMNS];
  [[unroll]] for (int j = 0; j < COLUMNS; ++j) values[j] = channels(words[row * COLUMNS + j]);
  [[unroll]] for (int column = 0; column < PART_X; ++column) {
    vec4 row_sum = WEIGHTS == GRID ? vec4(0) : add_taps(empty_sum(), values, column, 0);
    [[unroll]] for (int k = 0; k < TAPS_Y; ++k) {
      if (uint(row - k) < uint(PART_Y)) {
        int i = (row - k) * PART_X + column;
        sums[i] = WEIGHTS == GRID ? add_taps(sums[i], values, column, k)
                                  : accumulate(sums[i], column_weight(k), row_sum);
      }
    }
  }
}

void main() {
  uint across = TILE_X / PART_X;
  ivec2 place = ivec2(thread_number() % across, thread_number() / across);
  ivec2 at = tile_origin() + place * ivec2(PART_X, PART_Y);
  if (at.x >= args.width || at.y >= args.height) return;
  [[unroll]] for (int row = 0; row < ROWS; ++row) load_row(at.x, at.y + row - RADIUS_Y, row);
  [[unroll]] for (int i = 0; i < PART_Y * PART_X; ++i) sums[i] = empty_sum();
  [[unroll]] for (int row = 0; row < ROWS; ++row) {
    add_row(row);
    int done = row - 2 * RADIUS_Y;
    if (done >= 0) store_row(at.x, at.y + done, done * PART_X);
  }
}
