// A tile of the product on matrix units, out of shared memory.
#include "common/matrix_staging.glsl"
#include "common/matrix_sums.glsl"

const uint SLICES = TILE_K / FRAGMENT_K;
const uint HIGH = 0;
const uint LOW = PLANES - 1;

FragmentA a_fragments[2][PLANES][FRAGMENTS_M];
FragmentB b_fragments[2][PLANES][FRAGMENTS_N];

void load_slice(uint copy, uint slice, uint slot) {
  uint k = slice * FRAGMENT_K;
  [[unroll]] for (uint plane = 0; plane < PLANES; ++plane) {
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      Place place = Place(part_origin().x + i * FRAGMENT_M, k, plane);
      a_fragments[slot][plane][i] = staged_a(copy, place);
    }
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      Place place = Place(part_origin().y + j * FRAGMENT_N, k, plane);
      b_fragments[slot][plane][j] = staged_b(copy, place);
    }
  }
}

// high * low + low * high + high * high. Matrix units truncate, so each slice starts from zero and
// joins the running sum by an ordinary, rounded add.
FragmentSums split_product(uint slot, uint i, uint j) {
  FragmentSums product = FragmentSums(0.0);
  product = coopMatMulAdd(a_fragments[slot][HIGH][i], b_fragments[slot][LOW][j], product);
  product = coopMatMulAdd(a_fragments[slot][LOW][i], b_fragments[slot][HIGH][j], product);
  return coopMatMulAdd(a_fragments[slot][HIGH][i], b_fragments[slot][HIGH][j],
                       product * (1.0 / LOW_PART_GAIN));
}

void multiply_slice(uint slot) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      if (PLANES == 2) {
        sums[i][j] = sums[i][j] + split_product(slot, i, j);
      } else {
        sums[i][j] = coopMatMulAdd(a_fragments[slot][0][i], b_fragments[slot][0][j], sums[i][j]);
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
