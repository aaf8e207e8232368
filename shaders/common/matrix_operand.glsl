// Reads an operand that is a matrix. Beyond the end of k it gives zeros. Beyond the last row it
// repeats rows that exist, since those sums are never stored.

// What is worked out once for a row, not for each chunk. Only images use y and x.
struct Row {
  uint offset;
  uint y, x;
};

uint layout_of(uint side) { return side == A ? A_LAYOUT : B_LAYOUT; }
bool is_aligned(uint side) { return (side == A ? A_ALIGNED : B_ALIGNED) != 0; }
uint rows_of(uint side) { return side == A ? args.m : args.n; }
uint ld_of(uint side) { return side == A ? args.lda : args.ldb; }
uvec2 base_of(uint side) { return side == A ? tile.a : tile.b; }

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
  if (k < tile.k_end) bits = load_bits(INPUT_TYPE, base_of(side), matrix_index(side, row, k));
  return bits;
}

uvec4 load_matrix_chunk(uint side, Row row, uint k, uint plane) {
  uvec4 chunk = uvec4(0);
  if (layout_of(side) == CHUNK_PLANES) {
    uint index = (k / CHUNK * PLANES + plane) * ld_of(side) + row.offset;
    if (k < tile.k_end) chunk = InputChunks(base_of(side)).at[index];
  } else if (is_aligned(side)) {
    uint index = layout_of(side) == ALONG_K ? row.offset / CHUNK + k / CHUNK
                                            : row.offset / CHUNK + k * (ld_of(side) / CHUNK);
    if (k < tile.k_end) chunk = InputChunks(base_of(side)).at[index];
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
