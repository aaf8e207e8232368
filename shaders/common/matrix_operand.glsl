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

bool within_k(uint k) { return WHOLE_K != 0 || k < tile.k_end; }

uvec4 load_chunk_at(uvec2 base, uint common_index, uint own_index) {
  return InputChunks(advance(base, 16 * common_index)).at[own_index];
}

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

// The chunk at common_k + own_k. Whatever follows from common_k is the same in all threads, which
// spares most of the arithmetic.
uvec4 load_matrix_chunk(uint side, Row row, uint common_k, uint own_k, uint plane) {
  uint k = common_k + own_k;
  uvec4 chunk = uvec4(0);
  if (is_aligned(side)) {
    uint ld = ld_of(side);
    uvec2 ks = uvec2(common_k, own_k);
    uvec2 index = layout_of(side) == CHUNK_PLANES
                      ? ks / CHUNK * PLANES * ld + uvec2(0, plane * ld + row.offset)
                      : (layout_of(side) == ALONG_K ? ks / CHUNK : ks * (ld / CHUNK)) +
                            uvec2(0, row.offset / CHUNK);
    if (within_k(k)) chunk = load_chunk_at(base_of(side), index.x, index.y);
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
