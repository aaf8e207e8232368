// The textbook loop: one thread, one output, no shared memory.

// A sum is the bits of a SUM_TYPE.
uint plus_product(uint sum, uint a, uint b) {
  if (SUM_TYPE == S32) return sum + widen_byte(A_TYPE, a, 0) * widen_byte(B_TYPE, b, 0);
  return floatBitsToUint(accumulate(uintBitsToFloat(sum), widen(A_TYPE, a, 0), widen(B_TYPE, b, 0)));
}

void main() {
  locate_tile();
  uint row = tile.row + gl_LocalInvocationID.x / TILE_N;
  uint column = tile.column + gl_LocalInvocationID.x % TILE_N;
  if (row >= args.m || column >= args.n) return;
  Row a = locate_elements(A, row);
  Row b = locate_elements(B, column);
  uint sum = 0;
  if (CARRIES != 0) {
    sum = load_partial_sums(args.carried_sums, tile.batch, row, column & ~3u)[column % 4];
  }
  // With the test on top, lavapipe would load a term that all threads share once more, past the end.
  uint k = tile.k_begin;
  if (k < tile.k_end) {
    do {
      sum = plus_product(sum, load_element_bits(A, a, k), load_element_bits(B, b, k));
    } while (++k < tile.k_end);
  }
  store_sum(output_row(row), output_column(column), sum);
}
