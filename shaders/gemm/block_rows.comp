#version 460
#extension GL_GOOGLE_include_directive : require
// A product of very few rows with block-quantised weights, in plain arithmetic. In each step a
// thread decodes one run of each of its columns, and multiplies them with the same terms of A.
#include "common/prelude.glsl"
#include "gemm/operands.glsl"
#include "blocks/blocks.glsl"

const uint COLUMNS = PART_N;
const uint LANES = TILE_K / RUN_WEIGHTS;
#include "loops/lane_sums.glsl"

void multiply_octet(Row a_rows[TILE_M], Codes codes[COLUMNS], uint run, uint octet) {
  vec4 low[TILE_M], high[TILE_M];
  [[unroll]] for (uint i = 0; i < TILE_M; ++i) {
    View a = view_of(A);
    a.whole_k = true;
    load_matrix_octet(a, a_rows[i], octet_k(run, octet), low[i], high[i]);
  }
  [[unroll]] for (uint j = 0; j < COLUMNS; ++j) {
    vec4 first = weights_of(codes[j], 2 * octet), second = weights_of(codes[j], 2 * octet + 1);
    [[unroll]] for (uint i = 0; i < TILE_M; ++i) {
      [[unroll]] for (uint e = 0; e < 4; ++e) sums[i][j] = fma(low[i][e], first[e], sums[i][j]);
      [[unroll]] for (uint e = 0; e < 4; ++e) sums[i][j] = fma(high[i][e], second[e], sums[i][j]);
    }
  }
}

void main() {
  prepare_decoding();
  locate_tile();
  uint lane = gl_LocalInvocationID.x % LANES;
  uint first_column = gl_LocalInvocationID.x / LANES * COLUMNS;
  Row a_rows[TILE_M];
  [[unroll]] for (uint i = 0; i < TILE_M; ++i) a_rows[i] = locate_row(A, tile.row + i);
  clear_sums();

  [[dont_unroll]] for (uint run = tile.k_begin / RUN_WEIGHTS + lane;
                       run < tile.k_end / RUN_WEIGHTS; run += LANES) {
    Run runs[COLUMNS];
    [[unroll]] for (uint j = 0; j < COLUMNS; ++j) {
      runs[j] = fetch_run(view_of(B), tile.column + first_column + j, run);
    }
    Codes codes[COLUMNS];
    [[unroll]] for (uint j = 0; j < COLUMNS; ++j) codes[j] = unpack_run(runs[j], run);
    // As a loop, this would be too long for some drivers to unroll.
    multiply_octet(a_rows, codes, run, 0);
    multiply_octet(a_rows, codes, run, 1);
    multiply_octet(a_rows, codes, run, 2);
    multiply_octet(a_rows, codes, run, 3);
  }
  store_all_sums(first_column, lane);
}
