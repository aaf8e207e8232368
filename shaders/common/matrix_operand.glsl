// Reads an operand that is a matrix. Beyond the end of k it gives zeros. Beyond the last row it
// repeats rows that exist, since those sums are never stored.

// What is worked out once for a row, not for each chunk. Only images use y and x.
struct Row {
  uint offset;
  uint y, x;
};

// What is worked out once for a step along k, and is the same in all threads. Drivers do not merge
// what the turns of an unrolled loop have in common.
struct Step {
  uint k;
  uvec2 address;  // Of aligned chunks only.
};

uint layout_of(uint side) { return side == A ? A_LAYOUT : B_LAYOUT; }
bool is_aligned(uint side) { return (side == A ? A_ALIGNED : B_ALIGNED) != 0; }
uint rows_of(uint side) { return side == A ? args.m : args.n; }
uint ld_of(uint side) { return side == A ? args.lda : args.ldb; }
uvec2 base_of(uint side) { return side == A ? tile.a : tile.b; }

bool within_k(uint k) { return WHOLE_K != 0 || k < tile.k_end; }

Row locate_matrix_row(uint side, uint row) {
  bool whole_chunk = layout_of(side) == ALONG_ROWS && is_aligned(side);
  uint existing = min(row, rows_of(side) - (whole_chunk ? CHUNK : 1));
  return Row(layout_of(side) == ALONG_K ? existing * ld_of(side) : existing, 0, 0);
}

uint matrix_index(uint side, Row row, uint k) {
  return row.offset + (layout_of(side) == ALONG_K ? k : k * ld_of(side));
}

uint load_matrix_bits(uint side, Row row, uint k) {
  uint bits = 0;
  if (within_k(k)) bits = load_bits(INPUT_TYPE, base_of(side), matrix_index(side, row, k));
  return bits;
}

// What k adds to the index of an aligned chunk.
uint chunks_to(uint side, uint k) {
  if (layout_of(side) == CHUNK_PLANES) return k / CHUNK * PLANES * ld_of(side);
  return layout_of(side) == ALONG_K ? k / CHUNK : k * (ld_of(side) / CHUNK);
}

Step locate_matrix_step(uint side, uint k) {
  return Step(k, advance(base_of(side), 16 * chunks_to(side, k)));
}

uvec4 load_matrix_chunk(uint side, Row row, Step step, uint own_k, uint plane) {
  uint k = step.k + own_k;
  uvec4 chunk = uvec4(0);
  if (is_aligned(side)) {
    uint in_row = layout_of(side) == CHUNK_PLANES ? plane * ld_of(side) + row.offset
                                                  : row.offset / CHUNK;
    if (within_k(k)) chunk = InputChunks(step.address).at[chunks_to(side, own_k) + in_row];
  } else {
    [[unroll]] for (uint i = 0; i < CHUNK; ++i) {
      insert_element(chunk, i,
                     layout_of(side) == ALONG_ROWS
                         ? load_matrix_bits(side, locate_matrix_row(side, row.offset + i), k)
                         : load_matrix_bits(side, row, k + i));
    }
  }
  return chunk;
}
