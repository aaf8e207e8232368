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

float plus_dot(float sum, vec4 a, vec4 b) {
  [[unroll]] for (uint e = 0; e < 4; ++e) sum = fma(a[e], b[e], sum);
  return sum;
}

// An f16 times a level cannot overflow, so one row can leave the scale until the octet is summed.
const bool SCALES_LAST = A_TYPE == F16 ? TILE_M == 1 : false;

vec4 factors_of(Codes codes, uint quad) {
  return SCALES_LAST ? levels_of(codes, quad) : weights_of(codes, quad);
}

// `by_levels` is the octet's sum with levels for weights. The terms of A add up to those of `a`.
float plus_scaled(float sum, float by_levels, vec4 a, Codes codes, uint octet) {
  if (codes.has_minimums) sum = fma(a.x + a.y + a.z + a.w, codes.minimums[octet], sum);
  return fma(by_levels, codes.scales[octet], sum);
}

void multiply_octet(Row a_rows[TILE_M], Codes codes[COLUMNS], uint run, uint octet) {
  View a = view_of(A);
  a.whole_k = true;
  vec4 low[TILE_M], high[TILE_M];
  [[unroll]] for (uint i = 0; i < TILE_M; ++i) {
    load_matrix_octet(a, a_rows[i], octet_k(run, octet), low[i], high[i]);
  }
  [[unroll]] for (uint j = 0; j < COLUMNS; ++j) {
    vec4 first = factors_of(codes[j], 2 * octet), second = factors_of(codes[j], 2 * octet + 1);
    [[unroll]] for (uint i = 0; i < TILE_M; ++i) {
      float sum = plus_dot(plus_dot(SCALES_LAST ? 0.0 : sums[i][j], low[i], first), high[i], second);
      sums[i][j] = SCALES_LAST ? plus_scaled(sums[i][j], sum, low[i] + high[i], codes[j], octet) : sum;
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
