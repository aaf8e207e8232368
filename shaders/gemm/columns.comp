#version 460
#extension GL_GOOGLE_include_directive : require
// A product with very few rows against a B that is not transposed, or its mirror image. Each term of
// the wide side is a line in memory. A few threads lie side by side across it, with a chunk of
// columns each, and the workgroup's many lanes of such threads share k out.
#include "common/prelude.glsl"
#include "gemm/operands.glsl"
#include "gemm/sides.glsl"

const uint WIDE_TYPE = THIN == A ? B_TYPE : A_TYPE;
const uint THIN_TYPE = THIN == A ? A_TYPE : B_TYPE;
const uint THIN_CHUNK = THIN == A ? A_CHUNK : B_CHUNK;
const uint COLUMNS = THIN == A ? B_CHUNK : A_CHUNK;
const uint WIDE_ALIGNED = THIN == A ? B_ALIGNED : A_ALIGNED;
const uint ACROSS = WIDE_ROWS / COLUMNS;
const uint LANES = THREADS / ACROSS;
const uint TERMS = TILE_K / LANES;  // Of a thread in one step: an octet.
const uint THIN_CHUNKS = TERMS / THIN_CHUNK;

// The lanes' sums of one row, and for each row those of COLUMNS lanes together.
shared float lane_sums[COLUMNS * THREADS];
shared float group_sums[THIN_ROWS][THREADS];

Row thin_rows[THIN_ROWS];
Row wide_rows[COLUMNS];
uvec4 thin_chunks[THIN_ROWS][THIN_CHUNKS];
uvec4 wide_chunks[TERMS];
uint wide_elements[TERMS][COLUMNS];  // In place of the chunks, if those are not aligned.
float sums[THIN_ROWS][COLUMNS];

// Without aligned chunks, neighbouring threads take neighbouring elements.
uint column_of(uint across, uint j) {
  return WIDE_ALIGNED != 0 ? across * COLUMNS + j : j * ACROSS + across;
}

void fetch_wide_chunks(uint k) {
  Step step = locate_step(WIDE, k);
  [[unroll]] for (uint term = 0; term < TERMS; ++term) {
    wide_chunks[term] = load_aligned_matrix_chunk(view_of(WIDE), wide_rows[0], step, term, 0);
  }
}

// A tested 16-bit load would wait for the one before it, so the last term is read again.
void fetch_wide_elements(uint k) {
  View view = view_of(WIDE);
  [[unroll]] for (uint term = 0; term < TERMS; ++term) {
    uvec2 line = advance(view.address, min(k + term, tile.k_end - 1) * view.ld * size_of(WIDE_TYPE));
    [[unroll]] for (uint j = 0; j < COLUMNS; ++j) {
      wide_elements[term][j] = load_bits(WIDE_TYPE, line, wide_rows[j].offset);
    }
  }
}

void fetch_step(uint k) {
  if (WIDE_ALIGNED != 0) fetch_wide_chunks(k);
  else fetch_wide_elements(k);
  Step step = locate_step(THIN, k);
  [[unroll]] for (uint n = 0; n < THIN_ROWS * THIN_CHUNKS; ++n) {
    uint i = n / THIN_CHUNKS, chunk = n % THIN_CHUNKS;
    thin_chunks[i][chunk] = load_chunk(THIN, thin_rows[i], step, chunk * THIN_CHUNK, 0);
  }
}

float wide_value(uint k, uint term, uint j) {
  if (WIDE_ALIGNED != 0) return chunk_element(WIDE_TYPE, wide_chunks[term], j);
  return widen(WIDE_TYPE, within_k(view_of(WIDE), k + term) ? wide_elements[term][j] : 0, 0);
}

void multiply_step(uint k) {
  [[unroll]] for (uint term = 0; term < TERMS; ++term) {
    float values[COLUMNS];
    [[unroll]] for (uint j = 0; j < COLUMNS; ++j) values[j] = wide_value(k, term, j);
    [[unroll]] for (uint i = 0; i < THIN_ROWS; ++i) {
      float factor = chunk_element(THIN_TYPE, thin_chunks[i][term / THIN_CHUNK], term % THIN_CHUNK);
      [[unroll]] for (uint j = 0; j < COLUMNS; ++j) sums[i][j] = fma(factor, values[j], sums[i][j]);
    }
  }
}

// A thread's place in a line of the shared arrays is j * ACROSS + across, whichever column that is.
void add_lanes_in_groups() {
  uint thread = gl_LocalInvocationID.x;
  uint own = thread / ACROSS * WIDE_ROWS + thread % ACROSS;
  [[dont_unroll]] for (uint i = 0; i < THIN_ROWS; ++i) {
    // Indexing the sums by a variable would move them out of registers.
    [[unroll]] for (uint s = 0; s < THIN_ROWS * COLUMNS; ++s) {
      if (s / COLUMNS == i) lane_sums[own + s % COLUMNS * ACROSS] = sums[s / COLUMNS][s % COLUMNS];
    }
    barrier();
    float sum = 0.0;
    [[unroll]] for (uint n = 0; n < COLUMNS; ++n) sum += lane_sums[n * THREADS + thread];
    group_sums[i][thread] = sum;
    barrier();
  }
}

void store_all_sums() {
  add_lanes_in_groups();
  for (uint n = gl_LocalInvocationID.x; n < THIN_ROWS * WIDE_ROWS; n += THREADS) {
    uint i = n / WIDE_ROWS, place = n % WIDE_ROWS;
    float sum = 0.0;
    [[unroll]] for (uint at = 0; at < THREADS; at += WIDE_ROWS) sum += group_sums[i][at + place];
    uvec2 within = uvec2(i, column_of(place % ACROSS, place / ACROSS));
    if (THIN == B) within = within.yx;
    store_sum(output_row(tile.row + within.x), output_column(tile.column + within.y),
              floatBitsToUint(sum));
  }
}

void main() {
  locate_tile();
  uint across = gl_LocalInvocationID.x % ACROSS;
  uint lane = gl_LocalInvocationID.x / ACROSS;
  [[unroll]] for (uint j = 0; j < COLUMNS; ++j) {
    wide_rows[j] = locate_row(WIDE, first_row_of(WIDE) + column_of(across, j));
  }
  [[unroll]] for (uint i = 0; i < THIN_ROWS; ++i) {
    thin_rows[i] = locate_row(THIN, first_row_of(THIN) + i);
    [[unroll]] for (uint j = 0; j < COLUMNS; ++j) sums[i][j] = 0.0;
  }
  // Loads that end a turn are all issued together. Others wait for each other, to save registers.
  uint own_k = lane * TERMS;
  fetch_step(tile.k_begin + own_k);
  [[dont_unroll]] for (uint k = tile.k_begin;; k += TILE_K) {
    multiply_step(k + own_k);
    if (k + TILE_K >= tile.k_end) break;
    fetch_step(k + TILE_K + own_k);
  }
  store_all_sums();
}
