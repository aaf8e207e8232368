#version 460
#extension GL_GOOGLE_include_directive : require
// A product with very few rows, which is bound by reading B once. A thread holds TILE_M rows of a
// few columns over its share of k, and loads PART_K of that at a time.
#include "common/prelude.glsl"
#include "gemm/operands.glsl"

const bool B_ALONG_K = B_ORDER == ROW_BY_ROW;
// One step of a thread is a block of B_CHUNK k by COLUMNS, which is COLUMNS chunks of B.
const uint COLUMNS = B_ALONG_K ? PART_N : B_CHUNK;
const uint GROUPS_OF_COLUMNS = TILE_N / COLUMNS;
const uint LANES = THREADS / GROUPS_OF_COLUMNS;
const uint STEPS_AT_ONCE = B_ALONG_K ? PART_K / B_CHUNK : 1;
#include "loops/lane_sums.glsl"

// A's type is at least as wide as B's.
void multiply_block(Row a_rows[TILE_M], uvec4 b[COLUMNS], uint k) {
  [[unroll]] for (uint i = 0; i < TILE_M; ++i) {
    [[unroll]] for (uint first = 0; first < B_CHUNK; first += A_CHUNK) {
      uvec4 a = load_chunk(A, a_rows[i], locate_step(A, 0), k + first, 0);
      [[unroll]] for (uint e = 0; e < A_CHUNK; ++e) {
        [[unroll]] for (uint j = 0; j < COLUMNS; ++j) {
          float b_value = B_ALONG_K ? chunk_element(B_TYPE, b[j], first + e)
                                    : chunk_element(B_TYPE, b[(first + e) % COLUMNS], j);
          sums[i][j] = fma(chunk_element(A_TYPE, a, e), b_value, sums[i][j]);
        }
      }
    }
  }
}

void main() {
  locate_tile();
  uint thread = gl_LocalInvocationID.x;
  uint lane = B_ALONG_K ? thread % LANES : thread / GROUPS_OF_COLUMNS;
  uint first_column = (B_ALONG_K ? thread / LANES : thread % GROUPS_OF_COLUMNS) * COLUMNS;

  Row a_rows[TILE_M];
  Row b_rows[COLUMNS];
  [[unroll]] for (uint i = 0; i < TILE_M; ++i) a_rows[i] = locate_row(A, tile.row + i);
  [[unroll]] for (uint j = 0; j < COLUMNS; ++j) {
    b_rows[j] = locate_row(B, tile.column + first_column + (B_ALONG_K ? j : 0));
  }
  clear_sums();

  const uint STEP = LANES * B_CHUNK;
  [[dont_unroll]] for (uint k = tile.k_begin + lane * B_CHUNK; k < tile.k_end;
                       k += STEPS_AT_ONCE * STEP) {
    uvec4 b[STEPS_AT_ONCE][COLUMNS];
    [[unroll]] for (uint s = 0; s < STEPS_AT_ONCE; ++s) {
      [[unroll]] for (uint j = 0; j < COLUMNS; ++j) {
        uint own_k = k + s * STEP + (B_ALONG_K ? 0 : j);
        b[s][j] = load_chunk(B, b_rows[j], locate_step(B, 0), own_k, 0);
      }
    }
    [[unroll]] for (uint s = 0; s < STEPS_AT_ONCE; ++s) multiply_block(a_rows, b[s], k + s * STEP);
  }
  store_all_sums(first_column, lane);
}
