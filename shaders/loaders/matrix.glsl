// The loader of a view that is a matrix, stored or packed into chunk planes.

Row locate_matrix_row(View view, uint row) {
  bool whole_chunk = view.layout_ == ALONG_ROWS && view.aligned;
  uint existing = min(row, view.rows - (whole_chunk ? CHUNK_OF(view.type) : 1));
  return matrix_row(view.layout_ == ALONG_K ? existing * view.ld : existing);
}

uint load_matrix_bits(View view, Row row, uint k) {
  uint index = row.offset + (view.layout_ == ALONG_K ? k : k * view.ld);
  // With load_bits_or(), the loop that fetches a tile is too long for NVIDIA's driver to unroll.
  uint bits = 0;
  if (within_k(view, k)) bits = load_bits(view.type, view.address, index);
  return bits;
}

// What k adds to the index of an aligned chunk.
uint chunks_to(View view, uint k) {
  uint chunk = CHUNK_OF(view.type);
  if (view.layout_ == CHUNK_PLANES) return k / chunk * view.planes * view.ld;
  return view.layout_ == ALONG_K ? k / chunk : k * (view.ld / chunk);
}

Step locate_matrix_step(View view, uint k) {
  return matrix_step(k, advance(view.address, 16 * chunks_to(view, k)));
}

uvec4 load_matrix_chunk(View view, Row row, Step step, uint own_k, uint plane) {
  uint k = step.k + own_k;
  uint elements = CHUNK_OF(view.type);
  uvec4 chunk = uvec4(0);
  if (view.aligned) {
    uint at = view.layout_ == CHUNK_PLANES
                  ? (own_k / elements * view.planes + plane) * view.ld + row.offset
                  : chunks_to(view, own_k) + row.offset / elements;
    if (within_k(view, k)) chunk = InputChunks(step.address).at[at];
  } else {
    [[unroll]] for (uint i = 0; i < elements; ++i) {
      bool along_rows = view.layout_ == ALONG_ROWS;
      Row source = along_rows ? locate_matrix_row(view, row.offset + i) : row;
      insert_element(view.type, chunk, i, load_matrix_bits(view, source, along_rows ? k : k + i));
    }
  }
  return chunk;
}

// Eight terms of one row from k on, for layouts whose chunks lie along k.
void load_matrix_octet(View view, Row row, uint k, out vec4 low, out vec4 high) {
  Step start = locate_matrix_step(view, 0);
  uvec4 chunk = load_matrix_chunk(view, row, start, k, 0);
  low = widen_quad(view.type, chunk);
  high = widen_quad(view.type, view.type == F32 ? load_matrix_chunk(view, row, start, k + 4, 0)
                                                : chunk.zwzw);
}
