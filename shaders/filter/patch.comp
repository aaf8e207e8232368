#version 460
#extension GL_GOOGLE_include_directive : require
// For small kernels. A thread loads a patch of four columns by PART_Y rows and its halo into
// registers, with all loads in flight at once, and needs neither shared memory nor a barrier.
#include "filter/prelude.glsl"

const int COLUMNS = 4 + 2 * RADIUS_X;
const int ROWS = PART_Y + 2 * RADIUS_Y;

uint words[ROWS * COLUMNS];
vec4 sums[PART_Y * 4];

void load_row(int x, int y, int row) {
  uvec4 own = ALIGNED != 0 ? load_inner_chunk(x, y) : load_any_chunk(x, y);
  [[unroll]] for (int j = 0; j < COLUMNS; ++j) {
    int offset = j - RADIUS_X;
    words[row * COLUMNS + j] = uint(offset) < 4 ? own[offset & 3] : load_pixel(x + offset, y);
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
  [[unroll]] for (int column = 0; column < 4; ++column) {
    vec4 row_sum = WEIGHTS == GRID ? vec4(0) : add_taps(empty_sum(), values, column, 0);
    [[unroll]] for (int k = 0; k < TAPS_Y; ++k) {
      if (uint(row - k) < uint(PART_Y)) {
        int i = (row - k) * 4 + column;
        sums[i] = WEIGHTS == GRID ? add_taps(sums[i], values, column, k)
                                  : accumulate(sums[i], column_weight(k), row_sum);
      }
    }
  }
}

void main() {
  uint across = TILE_X / 4;
  ivec2 at = tile_origin() + ivec2(thread_number() % across * 4, thread_number() / across * PART_Y);
  if (at.x >= args.width || at.y >= args.height) return;
  [[unroll]] for (int row = 0; row < ROWS; ++row) load_row(at.x, at.y + row - RADIUS_Y, row);
  [[unroll]] for (int i = 0; i < PART_Y * 4; ++i) sums[i] = empty_sum();
  [[unroll]] for (int row = 0; row < ROWS; ++row) {
    add_row(row);
    int done = row - 2 * RADIUS_Y;
    if (done >= 0) {
      int i = 4 * done;
      store_chunk(at.x, at.y + done, sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
    }
  }
}
