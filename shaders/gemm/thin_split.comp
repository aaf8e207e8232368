#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_vote : require
// An f32 product with few rows or few columns on matrix units. The loop splits each value into a
// high and a low f16, and each subgroup streams rows of the wide side that no other needs.
#include "common/matrix_prelude.glsl"
#include "gemm/operands.glsl"
#include "gemm/sides.glsl"
#include "loops/thin_split_staging.glsl"
#include "loops/thin_split_scales.glsl"
#include "loops/matrix_sums.glsl"

const uint SLICES = ROUND_K / FRAGMENT_K;
const uint WIDE_FRAGMENT = THIN == A ? FRAGMENT_N : FRAGMENT_M;
const uint THIN_FRAGMENTS = THIN == A ? FRAGMENTS_M : FRAGMENTS_N;
const uint HIGH = 0, LOW = 1;

FragmentA a[FRAGMENTS_M][SLICES][2];
FragmentB b[FRAGMENTS_N][SLICES][2];

// Both parts of a fragment. `first` is its place in the staged block.
void load_fragments(uint side, uint i, uint slice, uvec2 first) {
  Block block = staged_block(side);
  [[unroll]] for (uint part = HIGH; part <= LOW; ++part) {
    Place place = Place(first.x, first.y + part * block.k / 2, 0);
    if (side == A) {
      LOAD_STAGED_A(a[i][slice][part], staged, start_of(A), block, place)
    } else {
      LOAD_STAGED_B(b[i][slice][part], staged, start_of(B), block, place)
    }
  }
}

void load_staged_piece(uint piece) {
  const uint PIECE_SLICES = PIECE_K / FRAGMENT_K;
  subgroupBarrier();
  [[unroll]] for (uint n = 0; n < PIECE_ROWS / WIDE_FRAGMENT * PIECE_SLICES; ++n) {
    uvec2 first = uvec2(n / PIECE_SLICES * WIDE_FRAGMENT, n % PIECE_SLICES * FRAGMENT_K);
    uvec2 in_round = piece_origin(piece) + first;
    load_fragments(WIDE, in_round.x / WIDE_FRAGMENT, in_round.y / FRAGMENT_K, first);
  }
  subgroupBarrier();
}

void add_products(uint i, uint j) {
  FragmentSums product = FragmentSums(0.0);
  [[unroll]] for (uint slice = 0; slice < SLICES; ++slice) {
    product = coopMatMulAdd(a[i][slice][HIGH], b[j][slice][LOW], product);
    product = coopMatMulAdd(a[i][slice][LOW], b[j][slice][HIGH], product);
  }
  product *= 1.0 / LOW_PART_GAIN;
  [[unroll]] for (uint slice = 0; slice < SLICES; ++slice) {
    product = coopMatMulAdd(a[i][slice][HIGH], b[j][slice][HIGH], product);
  }
  add_scaled(sums[i][j], product, step_factor);
}

void multiply_round(uint k, uint round) {
  stage_piece(2 * round);
  load_staged_piece(0);
  stage_piece(2 * round + 1);
  fetch_piece(k + TILE_K, 2 * round);
  fetch_piece(k + TILE_K, 2 * round + 1);
  load_staged_piece(1);
  [[unroll]] for (uint thin = 0; thin < THIN_FRAGMENTS; ++thin) {
    [[unroll]] for (uint slice = 0; slice < SLICES; ++slice) {
      uint row = thin * (THIN_ROWS / THIN_FRAGMENTS);
      load_fragments(THIN, thin, slice, uvec2(row, round * ROUND_K + slice * FRAGMENT_K));
    }
    [[unroll]] for (uint wide = 0; wide < OWN_ROWS / WIDE_FRAGMENT; ++wide) {
      add_products(THIN == A ? thin : wide, THIN == A ? wide : thin);
    }
  }
}

uint add_split_steps(uint first_k) {
  prepare_fetching();
  fetch_thin(first_k);
  [[unroll]] for (uint piece = 0; piece < PIECES; ++piece) fetch_piece(first_k, piece);
  uint k = first_k;
  [[dont_unroll]] for (; k < tile.k_end; k += TILE_K) {
    share_exponents();
    barrier();
    if (!find_scales()) break;
    stage_thin();
    fetch_thin(k + TILE_K);
    barrier();
    // Drivers do not unroll a loop that holds a barrier, so the calls are written out.
    multiply_round(k, 0);
    if (TILE_K > ROUND_K) multiply_round(k, 1);
  }
  return k;
}

#include "loops/plain_detours.glsl"

void main() {
  locate_tile();
  clear_sums();
  add_all_steps();
  barrier();
  store_all_sums();
}
