#version 460
#extension GL_GOOGLE_include_directive : require
// Routed experts on matrix units. Each subgroup has columns of its own, whose weights go from memory
// straight into its lanes' registers, and are decoded there once. The rows are gathered into shared
// memory for all subgroups.
#define ROUTED
#include "common/matrix_prelude.glsl"
#include "gemm/operands.glsl"
#include "loops/matrix_parts.glsl"
#include "experts/direct.inc"

// Four neighbouring lanes share a column. Both of these count within a step of the tile.
const uint ROWS_AT_ONCE = SUBGROUP / 4;
const uint OWN_COLUMNS = PART_N / ROWS_AT_ONCE;
uint lane_row() { return gl_SubgroupInvocationID / 4; }
uint lane_in_row() { return gl_SubgroupInvocationID % 4; }
uint own_run() { return part_origin().z / 32 + lane_in_row(); }
uint own_column(uint j) { return part_origin().y + j * ROWS_AT_ONCE + lane_row(); }

#ifdef BLOCK_WEIGHTS_IN_B
#include "experts/block_weights.glsl"
#else
#include "experts/dense_weights.glsl"
#endif

// The weights become fragments by way of these words, which the first member aligns as chunks.
const uint EXCHANGE_ROWS = PART_N;
struct Exchange {
  uvec4 alignment;
  uint words[THREADS / SUBGROUP * EXCHANGE_ROWS * 8];
};
shared Exchange exchange;
#define staged exchange.words
#include "common/lane_fragments.glsl"
#undef staged

#include "experts/lane_order.glsl"
#include "experts/staged_rows.glsl"
#include "loops/matrix_sums.glsl"

const uint SLICES_A_QUAD = 16 / FRAGMENT_K;

FragmentB weights[2 * SLICES_A_QUAD][FRAGMENTS_N];  // Of one octet.

void make_fragments_in_place(uint quad) {
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    weights[quad % 2][j] = b_from_quads(weight_quad(2 * j, quad), weight_quad(2 * j + 1, quad));
  }
}

void make_fragments_by_exchange(uint quad) {
  [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) put_in_exchange(j, weight_quad(j, quad));
  subgroupBarrier();
  [[unroll]] for (uint slice = 0; slice < SLICES_A_QUAD; ++slice) {
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      weights[quad % 2 * SLICES_A_QUAD + slice][j] = b_from_exchange(j * FRAGMENT_N, slice);
    }
  }
  subgroupBarrier();
}

void multiply_rows(uint octet, uint rows) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    if (i * FRAGMENT_M >= rows) continue;
    [[unroll]] for (uint slice = 0; slice < 2 * SLICES_A_QUAD; ++slice) {
      FragmentA terms = staged_fragment(i, 2 * SLICES_A_QUAD * octet + slice);
      [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
        sums[i][j] = coopMatMulAdd(terms, weights[slice][j], sums[i][j]);
      }
    }
  }
}

// Drivers do not unroll a loop that is this long or holds a barrier, so the calls are written out.
void multiply_octet(uint k, uint next_k, uint octet, uint rows, bool in_place) {
  if (in_place) {
    make_fragments_in_place(2 * octet);
    make_fragments_in_place(2 * octet + 1);
  } else {
    make_fragments_by_exchange(2 * octet);
    make_fragments_by_exchange(2 * octet + 1);
  }
  multiply_rows(octet, rows);
  end_octet(k, next_k, octet);
}

// Of the tile's first rows. Their number must be a constant: asking for each fragment whether the
// tile has it costs more registers than it saves time.
void multiply_steps(uint rows, bool in_place) {
  [[dont_unroll]] for (uint k = 0; k < tile.k_end; k += TILE_K) {
    // After the last step comes the last again, since a load under a test may be waited for at once.
    uint next_k = k + TILE_K < tile.k_end ? k + TILE_K : k;
    stage_rows(k, rows);
    fetch_rows(next_k, rows);
    barrier();
    start_step(k, next_k);
    multiply_octet(k, next_k, 0, rows, in_place);
    multiply_octet(k, next_k, 1, rows, in_place);
    multiply_octet(k, next_k, 2, rows, in_place);
    multiply_octet(k, next_k, 3, rows, in_place);
    barrier();
  }
}

void multiply_in_place() {
  if (SHORT_ROWS != 0) {
    if (tile_rows <= SHORT_ROWS) {
      multiply_steps(SHORT_ROWS, true);
      return;
    }
  }
  multiply_steps(TILE_M, true);
}

void main() {
  locate_tile();
  prepare_rows();
  fetch_rows(0, TILE_M);
  prepare_weights();
  clear_sums();
  if (fragments_keep_in_place()) multiply_in_place();
  else multiply_steps(TILE_M, false);
  store_all_sums();
}
