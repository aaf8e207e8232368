#version 460
#extension GL_GOOGLE_include_directive : require
// A product of few rows with block-quantised weights, on matrix units. In each step a lane decodes
// one run of each of its columns, and loads the same terms of its rows of A. The order of k does not
// matter as long as both sides agree, so the next few terms of every lane make the next fragments.
#include "common/matrix_prelude.glsl"
#include "gemm/operands.glsl"
#include "loops/matrix_parts.glsl"
#include "blocks/narrowing.glsl"
#include "common/lane_fragments.glsl"

shared uvec4 staged[PATCH_CHUNKS];
#include "loops/matrix_sums.glsl"

// The rows of A and of B that one lane has. A tile may have fewer rows than a fragment.
const uint OWN_ROWS = ((TILE_M < PART_M ? TILE_M : PART_M) + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
const uint OWN_COLUMNS = PART_N / ROWS_AT_ONCE;
const uint ROWS_A_FRAGMENT = LANE_WORDS / PAIRS_A_ROW;
// The trial costs time, and could succeed only with these sizes.
const bool MAY_KEEP_IN_PLACE = SUBGROUP == 32 && FRAGMENT_K == 16;

Row a_rows[OWN_ROWS];
Run runs[OWN_COLUMNS];
Codes codes[OWN_COLUMNS];
uvec4 a_octets[4][OWN_ROWS];

uint own_run(uint k) { return (k + part_origin().z) / RUN_WEIGHTS + lane_in_row(); }

void fetch_weights(uint run) {
  [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) {
    uint column = tile.column + part_origin().y + j * ROWS_AT_ONCE + lane_row();
    runs[j] = fetch_run_or_zeros(view_of(B), column, run);
  }
}

void fetch_a(uint run, uint octet) {
  [[unroll]] for (uint i = 0; i < OWN_ROWS; ++i) {
    a_octets[octet][i] = load_chunk(A, a_rows[i], locate_step(A, 0), octet_k(run, octet), 0);
  }
}

// The words of the `slice`th fragment that an octet of each of the lane's rows makes.
uint a_word(uint octet, uint slice, uint fragment, uint w) {
  uint row = fragment * ROWS_A_FRAGMENT + w / PAIRS_A_ROW;
  if (row >= OWN_ROWS) return 0;
  uvec4 chunk = a_octets[octet][row];
  if (in_halves()) chunk = uvec4(crossed(chunk.xy), crossed(chunk.zw));
  return chunk[slice * PAIRS_A_ROW + w % PAIRS_A_ROW];
}

uint b_word(uint octet, uint slice, uint fragment, uint w) {
  uint pair = slice * PAIRS_A_ROW + w % PAIRS_A_ROW;
  uint column = fragment * ROWS_A_FRAGMENT + w / PAIRS_A_ROW;
  return narrow_quad(codes[column], 2 * octet + pair / 2)[pair % 2];
}

void multiply_slice(uint octet, uint slice, bool in_place) {
  uint words[LANE_WORDS];
  FragmentA a[FRAGMENTS_M];
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    [[unroll]] for (uint w = 0; w < LANE_WORDS; ++w) words[w] = a_word(octet, slice, i, w);
    a[i] = make_a(words, in_place);
  }
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    [[unroll]] for (uint w = 0; w < LANE_WORDS; ++w) words[w] = b_word(octet, slice, j, w);
    FragmentB b = make_b(words, in_place);
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      sums[i][j] = coopMatMulAdd(a[i], b, sums[i][j]);
    }
  }
}

void multiply_octet(uint run, uint octet, bool in_place) {
  if (SCHEDULE == SIMPLE) fetch_a(run, octet);
  [[unroll]] for (uint slice = 0; slice < 4 / PAIRS_A_ROW; ++slice) {
    multiply_slice(octet, slice, in_place);
  }
}

// The next weights are on their way while these are multiplied. Loads return in order, so a tile
// whose terms of A all fit in registers asks for those first.
void multiply_steps(bool in_place) {
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    uint run = own_run(k);
    if (SCHEDULE != SIMPLE) {
      [[unroll]] for (uint octet = 0; octet < 4; ++octet) fetch_a(run, octet);
    }
    [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) codes[j] = unpack_run(runs[j], run);
    if (k + TILE_K < tile.k_end) fetch_weights(own_run(k + TILE_K));
    // As a loop, this would be too long for some drivers to unroll.
    multiply_octet(run, 0, in_place);
    multiply_octet(run, 1, in_place);
    multiply_octet(run, 2, in_place);
    multiply_octet(run, 3, in_place);
  }
}

void main() {
  locate_tile();
  fetch_weights(own_run(tile.k_begin));
  prepare_decoding();
  [[unroll]] for (uint i = 0; i < OWN_ROWS; ++i) {
    a_rows[i] = locate_row(A, tile.row + part_origin().x + i * ROWS_AT_ONCE + lane_row());
  }
  clear_sums();
  if (MAY_KEEP_IN_PLACE && fragments_keep_in_place()) multiply_steps(true);
  else multiply_steps(false);
  store_all_sums();
}
