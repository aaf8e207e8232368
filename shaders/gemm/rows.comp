#version 460
#extension GL_GOOGLE_include_directive : require
// A product with very few rows, which is bound by reading B once. A thread holds TILE_M rows of a
// few columns over its share of k, and the lanes that share k meet in shared memory at the end.
#include "common/prelude.glsl"
#include "gemm/loader.glsl"
#include "common/output.glsl"

const bool B_ALONG_K = B_LAYOUT == ALONG_K;
const uint COLUMNS = B_ALONG_K ? PART_N : CHUNK;
const uint GROUPS_OF_COLUMNS = TILE_N / COLUMNS;
const uint LANES = THREADS / GROUPS_OF_COLUMNS;
// One step of a thread is a block of CHUNK k by COLUMNS, in this many chunks of B.
const uint B_CHUNKS = COLUMNS;
const uint STEPS_AT_ONCE = B_ALONG_K ? AHEAD + 1 : 1;
// So many threads add up a column's lanes, since one would hold its workgroup back.
const uint ADDERS = LANES > 32 ? 8 : LANES;

shared float lane_sums[TILE_N][LANES + 1];
float sums[TILE_M][COLUMNS];

void multiply_block(Row a_rows[TILE_M], uvec4 b[B_CHUNKS], uint k) {
  [[unroll]] for (uint i = 0; i < TILE_M; ++i) {
    uvec4 a = load_chunk(A, a_rows[i], locate_step(A, 0), k, 0);
    [[unroll]] for (uint e = 0; e < CHUNK; ++e) {
      [[unroll]] for (uint j = 0; j < COLUMNS; ++j) {
        float b_value = B_ALONG_K ? chunk_element(b[j], e) : chunk_element(b[e % B_CHUNKS], j);
        sums[i][j] = fma(chunk_element(a, e), b_value, sums[i][j]);
      }
    }
  }
}

float add_lanes(uint column, uint first, uint lanes, uint step) {
  float sum = 0.0;
  [[unroll]] for (uint lane = 0; lane < lanes; lane += step) sum += lane_sums[column][first + lane];
  return sum;
}

void main() {
  locate_tile();
  uint thread = gl_LocalInvocationID.x;
  uint lane = B_ALONG_K ? thread % LANES : thread / GROUPS_OF_COLUMNS;
  uint first_column = (B_ALONG_K ? thread / LANES : thread % GROUPS_OF_COLUMNS) * COLUMNS;

  Row a_rows[TILE_M];
  Row b_rows[B_CHUNKS];
  [[unroll]] for (uint i = 0; i < TILE_M; ++i) {
    a_rows[i] = locate_row(A, tile.row + i);
    [[unroll]] for (uint j = 0; j < COLUMNS; ++j) sums[i][j] = 0.0;
  }
  [[unroll]] for (uint j = 0; j < B_CHUNKS; ++j) {
    b_rows[j] = locate_row(B, tile.column + first_column + (B_ALONG_K ? j : 0));
  }

  const uint STEP = LANES * CHUNK;
  [[dont_unroll]] for (uint k = tile.k_begin + lane * CHUNK; k < tile.k_end;
                       k += STEPS_AT_ONCE * STEP) {
    uvec4 b[STEPS_AT_ONCE][B_CHUNKS];
    [[unroll]] for (uint s = 0; s < STEPS_AT_ONCE; ++s) {
      [[unroll]] for (uint j = 0; j < B_CHUNKS; ++j) {
        uint own_k = k + s * STEP + (B_ALONG_K ? 0 : j);
        b[s][j] = load_chunk(B, b_rows[j], locate_step(B, 0), own_k, 0);
      }
    }
    [[unroll]] for (uint s = 0; s < STEPS_AT_ONCE; ++s) multiply_block(a_rows, b[s], k + s * STEP);
  }

  [[dont_unroll]] for (uint i = 0; i < TILE_M; ++i) {
    if (i != 0) barrier();
    // Indexing the sums by a variable would move them out of registers.
    [[unroll]] for (uint s = 0; s < TILE_M * COLUMNS; ++s) {
      if (s / COLUMNS == i) lane_sums[first_column + s % COLUMNS][lane] = sums[s / COLUMNS][s % COLUMNS];
    }
    barrier();
    if (LANES > ADDERS) {
      uint column = thread / ADDERS, adder = thread % ADDERS;
      if (column < TILE_N) lane_sums[column][adder] = add_lanes(column, adder, LANES, ADDERS);
      barrier();
    }
    if (thread < TILE_N) {
      float sum = add_lanes(thread, 0, ADDERS, 1);
      store_sum(output_row(tile.row + i), output_column(tile.column + thread), sum);
    }
  }
}
