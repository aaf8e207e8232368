// A tile of the product on matrix units, out of shared memory.
#include "common/matrix_staging.glsl"
#include "common/matrix_sums.glsl"

const uint DEPTH = EXPERIMENT % 2 + 1;
const uint SLICES = TILE_K / FRAGMENT_K / DEPTH;
const uint HIGH = 0;
const uint LOW = PLANES - 1;

FragmentA a_fragments[2][DEPTH][PLANES][FRAGMENTS_M];
FragmentB b_fragments[2][DEPTH][PLANES][FRAGMENTS_N];
FragmentSums small_sums[FRAGMENTS_M][FRAGMENTS_N];

void load_slice(uint copy, uint slice, uint slot) {
  [[unroll]] for (uint d = 0; d < DEPTH; ++d) {
    uint k = (slice * DEPTH + d) * FRAGMENT_K;
    [[unroll]] for (uint plane = 0; plane < PLANES; ++plane) {
      [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
        Place place = Place(part_origin().x + i * FRAGMENT_M, k, plane);
        a_fragments[slot][d][plane][i] = staged_a(copy, place);
      }
      [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
        Place place = Place(part_origin().y + j * FRAGMENT_N, k, plane);
        b_fragments[slot][d][plane][j] = staged_b(copy, place);
      }
    }
  }
}

FragmentSums plus_product(FragmentSums sum, uint slot, uint i, uint a_plane, uint j, uint b_plane) {
  [[unroll]] for (uint d = 0; d < DEPTH; ++d) {
    sum = coopMatMulAdd(a_fragments[slot][d][a_plane][i], b_fragments[slot][d][b_plane][j], sum);
  }
  return sum;
}

// high * low + low * high + high * high. Matrix units truncate, so each slice starts from zero and
// joins the running sum by an ordinary, rounded add.
void multiply_slice(uint slot, uint half_index) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    if (2 * i / FRAGMENTS_M != half_index) continue;
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      if (PLANES == 1) {
        sums[i][j] = plus_product(sums[i][j], slot, i, HIGH, j, HIGH);
        continue;
      }
      FragmentSums small = FragmentSums(0.0);
      if ((EXPERIMENT & 2) != 0) small = small_sums[i][j];
      small = plus_product(plus_product(small, slot, i, HIGH, j, LOW), slot, i, LOW, j, HIGH);
      if ((EXPERIMENT & 2) != 0) {
        small_sums[i][j] = small;
        if ((EXPERIMENT & 4) != 0) sums[i][j] = plus_product(sums[i][j], slot, i, HIGH, j, HIGH);
        else sums[i][j] = sums[i][j] + plus_product(FragmentSums(0.0), slot, i, HIGH, j, HIGH);
      } else {
        sums[i][j] = sums[i][j] + plus_product(small * (1.0 / LOW_PART_GAIN), slot, i, HIGH, j, HIGH);
      }
    }
  }
}

#include "common/tile_loop.glsl"

void main() {
  locate_tile();
  clear_sums();
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M * FRAGMENTS_N; ++i) small_sums[i / FRAGMENTS_N][i % FRAGMENTS_N] = FragmentSums(0.0);
  multiply_tiles();
  if ((EXPERIMENT & 2) != 0) {
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
        sums[i][j] = sums[i][j] + small_sums[i][j] * (1.0 / LOW_PART_GAIN);
      }
    }
  }
  barrier();
  store_all_sums();
}
