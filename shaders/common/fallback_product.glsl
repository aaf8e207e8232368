// The textbook loop: one thread, one output, no shared memory.
#include "common/output.glsl"

void main() {
  locate_tile();
  uint row = tile.row + gl_LocalInvocationID.x / TILE_N;
  uint column = tile.column + gl_LocalInvocationID.x % TILE_N;
  if (row >= args.m || column >= args.n) return;
  Row a = locate_row(A, row);
  Row b = locate_row(B, column);
  float sum = CARRY != 0 ? load_partial_sums(tile.batch, row, column & ~3u)[column % 4] : 0.0;
  for (uint k = tile.k_begin; k < tile.k_end; ++k) {
    sum = accumulate(sum, widen(INPUT_TYPE, load_element_bits(A, a, k), 0),
                     widen(INPUT_TYPE, load_element_bits(B, b, k), 0));
  }
  store_sum(output_row(row), output_column(column), sum);
}
