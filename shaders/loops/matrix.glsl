// A tile of the product on matrix units, with both operands in shared memory.
#define STAGED_TILES (A_CHUNKS + B_CHUNKS)
#include "loops/matrix_staging.glsl"
#include "loops/matrix_sums.glsl"

const uint SLICES = PART_K / FRAGMENT_K;

FragmentA a_fragments[2][FRAGMENTS_M][PLANES];
FragmentB b_fragments[2][FRAGMENTS_N][PLANES];

void fetch_both(uint k, uint bank) {
  fetch(A, k, bank);
  fetch(B, k, bank);
}

void stage_both(uint bank) {
  stage(A, bank, 0);
  stage(B, bank, A_CHUNKS);
}

void load_slice(uint slice, uint slot) {
  uvec3 part = part_origin();
  uint k = part.z + slice * FRAGMENT_K;
  [[unroll]] for (uint plane = 0; plane < PLANES; ++plane) {
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      a_fragments[slot][i][plane] = staged_a(0, Place(part.x + i * FRAGMENT_M, k, plane));
    }
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      b_fragments[slot][j][plane] = staged_b(A_CHUNKS, Place(part.y + j * FRAGMENT_N, k, plane));
    }
  }
}

FragmentSums plus_product(FragmentSums sum, uint slot, uint i, uint j) {
  FragmentA a = a_fragments[slot][i][0];
  FragmentB b = b_fragments[slot][j][0];
#ifdef ELEMENT_F16
  // high * low + low * high + high * high. Matrix units truncate, so each slice starts from zero
  // and joins the running sum by an ordinary, rounded add.
  if (PLANES == 2) {
    FragmentSums small = coopMatMulAdd(a, b_fragments[slot][j][PLANES - 1], FragmentSums(0.0));
    small = coopMatMulAdd(a_fragments[slot][i][PLANES - 1], b, small);
    return sum + coopMatMulAdd(a, b, small * (1.0 / LOW_PART_GAIN));
  }
#endif
  return coopMatMulAdd(a, b, sum);
}

void multiply_slice(uint slot, uint half_index) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    if (2 * i / FRAGMENTS_M != half_index) continue;
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      sums[i][j] = plus_product(sums[i][j], slot, i, j);
    }
  }
}

#include "loops/schedules.glsl"

void main() {
  locate_tile();
  clear_sums();
  prepare_fetching(A, tile.row);
  prepare_fetching(B, tile.column);
  multiply_tiles();
  barrier();
  store_all_sums();
}
