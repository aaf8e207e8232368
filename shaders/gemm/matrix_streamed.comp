#version 460
#extension GL_GOOGLE_include_directive : require
// A tile of the product with only A packed as fragments. Each subgroup streams rows of its own into
// a ring of registers. All share B, whose tiles take turns in two halves of shared memory.
#include "common/matrix_prelude.glsl"
#include "gemm/loader.glsl"
#include "common/matrix_staging.glsl"
#include "common/matrix_sums.glsl"
#include "common/streamed_a.glsl"

const uint SLICES = TILE_K / FRAGMENT_K;

void multiply_slice(uint slice) {
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    FragmentB b = staged_b(Place(part_origin().y + j * FRAGMENT_N, slice * FRAGMENT_K, 0));
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      sums[i][j] = coopMatMulAdd(unpack_a(a_ring[slice % RING][i]), b, sums[i][j]);
    }
  }
}

void switch_halves() { b_start = B_CHUNKS - b_start; }

void fetch_b(uint k) { fetch(B, fetchable(k), 0); }

void stage_in_other_half(uint next_k) {
  switch_halves();
  stage(B, 0);
  switch_halves();
  fetch_b(next_k);
}

void main() {
  locate_tile();
  open_a();
  prepare_fetching(B, tile.column);
  fetch_b(tile.k_begin);
  [[unroll]] for (uint slice = 0; slice < RING; ++slice) load_a(slice);
  clear_sums();
  b_start = 0;
  stage_in_other_half(tile.k_begin + TILE_K);
  switch_halves();
  barrier();
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    [[unroll]] for (uint slice = 0; slice < SLICES; ++slice) {
      if (slice == SLICES / 2) stage_in_other_half(k + 2 * TILE_K);
      multiply_slice(slice);
      load_a(slice + RING);
    }
    switch_halves();
    barrier();
    advance_a();
  }
  store_all_sums();
}
