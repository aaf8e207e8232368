// A tile of an f32 product on matrix units, with no pass before it: the loop itself splits each
// value into a high and a low f16. Values that do not suit that are taken in plain f32.
#include "loops/split_staging.glsl"
#include "loops/matrix_sums.glsl"

// The slices of a step's high parts. Those of its low parts follow.
const uint SLICES = TILE_K / FRAGMENT_K;

FragmentA a[2 * SLICES];
FragmentB b[FRAGMENTS_N][2 * SLICES];

FragmentSums step_product(uint j) {
  FragmentSums product = FragmentSums(0.0);
  [[unroll]] for (uint slice = 0; slice < SLICES; ++slice) {
    product = coopMatMulAdd(a[slice], b[j][SLICES + slice], product);
    product = coopMatMulAdd(a[SLICES + slice], b[j][slice], product);
  }
  product *= 1.0 / LOW_PART_GAIN;
  [[unroll]] for (uint slice = 0; slice < SLICES; ++slice) {
    product = coopMatMulAdd(a[slice], b[j][slice], product);
  }
  return product;
}

void add_staged_step() {
  uvec2 part = part_origin().xy;
  float b_factors[FRAGMENTS_N];
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    b_factors[j] = factors[B][part.y / BUNDLE_ROWS + j * FRAGMENT_N / BUNDLE_ROWS];
    [[unroll]] for (uint slice = 0; slice < 2 * SLICES; ++slice) {
      Place place = Place(part.y + j * FRAGMENT_N, slice * FRAGMENT_K, 0);
      LOAD_STAGED_B(b[j][slice], staged, start_of(B), block_of(B), place)
    }
  }
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    float a_factor = factors[A][part.x / BUNDLE_ROWS + i * FRAGMENT_M / BUNDLE_ROWS];
    [[unroll]] for (uint slice = 0; slice < 2 * SLICES; ++slice) {
      Place place = Place(part.x + i * FRAGMENT_M, slice * FRAGMENT_K, 0);
      LOAD_STAGED_A(a[slice], staged, start_of(A), block_of(A), place)
    }
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      add_scaled(sums[i][j], step_product(j), a_factor * b_factors[j]);
    }
  }
}

uint add_split_steps(uint first_k) {
  prepare_fetching(A, tile.row);
  prepare_fetching(B, tile.column);
  fetch(A, fetchable(first_k));
  fetch(B, fetchable(first_k));
  uint k = first_k;
  [[dont_unroll]] for (; k < tile.k_end; k += TILE_K) {
    all_suit = true;
    split(A);
    split(B);
    barrier();
    stage(A);
    stage(B);
    if (!all_suit) unsuited_k = k;
    fetch(A, fetchable(k + TILE_K));
    fetch(B, fetchable(k + TILE_K));
    barrier();
    // The vote tells the compiler that all lanes go the same way.
    if (subgroupAny(unsuited_k == k)) break;
    add_staged_step();
  }
  return k;
}

#include "loops/plain_detours.glsl"

void main() {
  locate_tile();
  clear_sums();
  if (gl_LocalInvocationID.x == 0) unsuited_k = ~0u;
  add_all_steps();
  barrier();
  store_all_sums();
}
