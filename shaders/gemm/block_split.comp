#version 460
#extension GL_GOOGLE_include_directive : require
// A product of f32 with block-quantised weights, on matrix units and with nothing narrowed. Both f16
// parts of A are multiplied with the weights' levels, which f16 holds exactly. The sum of each
// group of terms that share a scale is then scaled, and added up, in f32.
#include "common/matrix_prelude.glsl"
#include "gemm/operands.glsl"
#include "loops/matrix_parts.glsl"
#include "blocks/narrowing.glsl"
#include "blocks/run_tile.glsl"
#include "blocks/split_layout.glsl"

const uint GROUPS = TILE_K / SCALE_SPAN;
const uint GROUP_SLICES = SCALE_SPAN / FRAGMENT_K;
const uint OWN_SLICES = PART_K / FRAGMENT_K;

// In chunks. A step has the levels, and then floats as [group][column or row].
const uint LEVELS_LINE = TILE_K / CHUNK + 1;
const uint SCALES_AT = TILE_N * LEVELS_LINE;
const uint MINIMUMS_AT = SCALES_AT + GROUPS * TILE_N / 4;
const uint A_SUMS_AT = MINIMUMS_AT + HAS_MINIMUMS * GROUPS * TILE_N / 4;
const uint A_SUMS_CHUNKS = HAS_MINIMUMS * GROUPS * TILE_M / 4;
const uint STEP_CHUNKS = A_SUMS_AT + A_SUMS_CHUNKS;
// At the end, a row of fragments of each part of k.
const uint SUMS_LINE = TILE_N / 4 + 1;
const uint SUMS_CHUNKS = PARTS_K * FRAGMENT_M * SUMS_LINE;
shared uvec4 staged[STEP_CHUNKS > SUMS_CHUNKS ? STEP_CHUNKS : SUMS_CHUNKS];

FragmentSums sums[FRAGMENTS_M][FRAGMENTS_N];
FragmentA a_parts[OWN_SLICES][FRAGMENTS_M][2];
const uint A_SUMS_TURNS = (GROUPS * TILE_M / 4 + THREADS - 1) / THREADS;
uvec4 a_sums[A_SUMS_TURNS];

SplitLayout a_layout() { return SplitLayout(divide_up(args.m, TILE_M) * TILE_M, args.lda, FRAGMENT_K); }

void fetch_a(uint k) {
  uvec3 origin = uvec3(tile.row, 0, k) + part_origin();
  uint plane_chunks = a_layout().rows * (FRAGMENT_K / CHUNK);
  uvec2 start = advance(tile.a, 16 * part_chunk(a_layout(), origin.x, origin.z, 0));
  [[unroll]] for (uint plane = 0; plane < 2 * OWN_SLICES; ++plane) {
    InputChunks chunks = InputChunks(advance(start, 16 * plane * plane_chunks));
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      coopMatLoad(a_parts[plane / 2][i][plane % 2], chunks.at, i * FRAGMENT_M * FRAGMENT_K / CHUNK,
                  FRAGMENT_K / CHUNK, ROW_MAJOR);
    }
  }
}

void fetch_a_sums(uint k) {
  if (HAS_MINIMUMS == 0) return;
  [[unroll]] for (uint turn = 0; turn < A_SUMS_TURNS; ++turn) {
    uint at = 4 * min(turn * THREADS + gl_LocalInvocationID.x, A_SUMS_CHUNKS - 1);
    uint word = sum_word(a_layout(), tile.row + at % TILE_M, k + at / TILE_M * SCALE_SPAN);
    a_sums[turn] = InputChunks(tile.a).at[word / 4];
  }
}

void stage_float(uint start, uint index, float value) {
  staged[start + index / 4][index % 4] = floatBitsToUint(value);
}

void stage_run(uvec2 place, Codes codes) {
  [[unroll]] for (uint octet = 0; octet < 4; ++octet) {
    uint k = octet_k(place.y, octet);
    staged[place.x * LEVELS_LINE + k / CHUNK] =
        uvec4(crossed_levels(codes, 2 * octet), crossed_levels(codes, 2 * octet + 1));
    if (k % SCALE_SPAN != 0) continue;
    uint index = k / SCALE_SPAN * TILE_N + place.x;
    stage_float(SCALES_AT, index, codes.scales[octet]);
    if (HAS_MINIMUMS != 0) stage_float(MINIMUMS_AT, index, codes.minimums[octet]);
  }
}

void stage_step() {
  [[unroll]] for (uint turn = 0; turn < RUN_TURNS; ++turn) {
    if (has_turn(TILE_RUNS, turn)) stage_run(run_place(turn), unpack_fetched_run(turn));
  }
  if (HAS_MINIMUMS == 0) return;
  [[unroll]] for (uint turn = 0; turn < A_SUMS_TURNS; ++turn) {
    uint at = A_SUMS_AT + turn * THREADS + gl_LocalInvocationID.x;
    if (has_turn(A_SUMS_CHUNKS, turn)) staged[at] = a_sums[turn];
  }
}

// With a stride of 0, all rows or all columns of the fragment are the same.
#define LOAD_REPEATED(fragment, start, index, order) \
  coopMatLoad(fragment, staged, start + (index) / 4, 0, order)

// Element by element, since the operators of fragments would not be fused.
#define ADD_PRODUCTS(sums, one, other) \
  [[unroll]] for (int e = 0; e < one.length(); ++e) sums[e] = fma(one[e], other[e], sums[e]);

FragmentSums group_terms[FRAGMENTS_M];  // The sums of A that meet the minimums.

void multiply_columns(uint own_group, uint j) {
  uint group = part_origin().z / SCALE_SPAN + own_group;
  uint column = part_origin().y + j * FRAGMENT_N;
  FragmentSums by_levels[FRAGMENTS_M];
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) by_levels[i] = FragmentSums(0.0);
  [[unroll]] for (uint slice = 0; slice < GROUP_SLICES; ++slice) {
    FragmentB levels;
    uint k = group * SCALE_SPAN + slice * FRAGMENT_K;
    coopMatLoad(levels, staged, column * LEVELS_LINE + k / CHUNK, LEVELS_LINE, COLUMN_MAJOR);
    FragmentB less_gain = levels * float16_t(1.0 / LOW_PART_GAIN);
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      uint own_slice = own_group * GROUP_SLICES + slice;
      by_levels[i] = coopMatMulAdd(a_parts[own_slice][i][1], less_gain, by_levels[i]);
      by_levels[i] = coopMatMulAdd(a_parts[own_slice][i][0], levels, by_levels[i]);
    }
  }
  FragmentSums scales, minimums;
  LOAD_REPEATED(scales, SCALES_AT, group * TILE_N + column, ROW_MAJOR);
  if (HAS_MINIMUMS != 0) LOAD_REPEATED(minimums, MINIMUMS_AT, group * TILE_N + column, ROW_MAJOR);
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    ADD_PRODUCTS(sums[i][j], by_levels[i], scales)
    if (HAS_MINIMUMS != 0) ADD_PRODUCTS(sums[i][j], group_terms[i], minimums)
  }
}

void multiply_group(uint own_group) {
  uint first = (part_origin().z / SCALE_SPAN + own_group) * TILE_M + part_origin().x;
  [[unroll]] for (uint i = 0; i < HAS_MINIMUMS * FRAGMENTS_M; ++i) {
    LOAD_REPEATED(group_terms[i], A_SUMS_AT, first + i * FRAGMENT_M, COLUMN_MAJOR);
  }
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) multiply_columns(own_group, j);
}

// As a loop, this would be too long for some drivers to unroll.
void multiply_step() {
  const uint OWN_GROUPS = PART_K / SCALE_SPAN;
  multiply_group(0);
  if (OWN_GROUPS > 1) multiply_group(1);
  if (OWN_GROUPS > 2) multiply_group(2);
  if (OWN_GROUPS > 3) multiply_group(3);
}

#include "blocks/split_repair.glsl"

void store_rows(uint first_row) {
  for (uint at = gl_LocalInvocationID.x; at < FRAGMENT_M * TILE_N; at += THREADS) {
    uint row = at / TILE_N, column = at % TILE_N;
    float sum = 0.0;
    [[unroll]] for (uint part = 0; part < PARTS_K; ++part) {
      sum += uintBitsToFloat(staged[(part * FRAGMENT_M + row) * SUMS_LINE + column / 4][column % 4]);
    }
    row += first_row;
    column += tile.column;
    if (row >= args.m) break;
    store_sum(output_row(row), output_column(column), floatBitsToUint(true_sum(row, column, sum)));
  }
}

void store_all_sums() {
  uvec3 origin = part_origin();
  uint start = origin.z / PART_K * FRAGMENT_M * SUMS_LINE + origin.y / 4;
  [[dont_unroll]] for (uint top = 0; top < TILE_M; top += FRAGMENT_M) {
    barrier();
    [[unroll]] for (uint s = 0; s < FRAGMENTS_M * FRAGMENTS_N; ++s) {
      uint i = s / FRAGMENTS_N, j = s % FRAGMENTS_N;
      if (origin.x + i * FRAGMENT_M != top) continue;
      coopMatStore(sums[i][j], staged, start + j * FRAGMENT_N / 4, SUMS_LINE, ROW_MAJOR);
    }
    barrier();
    store_rows(tile.row + top);
  }
}

void main() {
  locate_tile();
  fetch_b(tile.k_begin);
  fetch_a_sums(tile.k_begin);
  prepare_decoding();
  [[unroll]] for (uint s = 0; s < FRAGMENTS_M * FRAGMENTS_N; ++s) {
    sums[s / FRAGMENTS_N][s % FRAGMENTS_N] = FragmentSums(0.0);
  }
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    fetch_a(k);
    barrier();
    stage_step();
    fetch_b(fetchable(k + TILE_K));
    fetch_a_sums(fetchable(k + TILE_K));
    barrier();
    multiply_step();
  }
  store_all_sums();
}
