// A tile of the product on matrix units, out of shared memory.
#include "common/matrix_staging.glsl"
#include "common/matrix_sums.glsl"

const uint SLICES = TILE_K / FRAGMENT_K;

FragmentA a_fragments[2][FRAGMENTS_M][PLANES];
FragmentB b_fragments[2][FRAGMENTS_N][PLANES];

void load_slice(uint slice, uint slot) {
  uint k = slice * FRAGMENT_K;
  [[unroll]] for (uint plane = 0; plane < PLANES; ++plane) {
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      a_fragments[slot][i][plane] = staged_a(Place(part_origin().x + i * FRAGMENT_M, k, plane));
    }
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      b_fragments[slot][j][plane] = staged_b(Place(part_origin().y + j * FRAGMENT_N, k, plane));
    }
  }
}

// high * low + low * high + high * high. Matrix units truncate, so each slice starts from zero and
// joins the running sum by an ordinary, rounded add.
FragmentSums plus_split_product(FragmentSums sum, FragmentA a_high, FragmentA a_low,
                                FragmentB b_high, FragmentB b_low) {
  FragmentSums small = coopMatMulAdd(a_high, b_low, FragmentSums(0.0));
  small = coopMatMulAdd(a_low, b_high, small);
  return sum + coopMatMulAdd(a_high, b_high, small * (1.0 / LOW_PART_GAIN));
}

void multiply_slice(uint slot, uint half_index) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    if (2 * i / FRAGMENTS_M != half_index) continue;
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      FragmentA a = a_fragments[slot][i][0];
      FragmentB b = b_fragments[slot][j][0];
      if (PLANES == 1) {
        sums[i][j] = coopMatMulAdd(a, b, sums[i][j]);
      } else {
        sums[i][j] = plus_split_product(sums[i][j], a, a_fragments[slot][i][PLANES - 1], b,
                                        b_fragments[slot][j][PLANES - 1]);
      }
    }
  }
}

#include "common/tile_loop.glsl"

void main() {
  locate_tile();
  clear_sums();
  multiply_tiles();
  barrier();
  store_all_sums();
}
