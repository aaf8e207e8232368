#version 460
#extension GL_GOOGLE_include_directive : require
// A tile of the product with only A packed as fragments. Each subgroup streams rows of its own into
// a ring of registers. All share B, whose tiles take turns in two halves of shared memory.
#include "common/matrix_prelude.glsl"
#include "gemm/loader.glsl"
#include "common/matrix_staging.glsl"
#include "common/matrix_sums.glsl"
#include "common/packed_fragments.glsl"

const uint SLICES = TILE_K / FRAGMENT_K;
const uint RING = AHEAD + 1;

uvec4 a_ring[RING][FRAGMENTS_M];
uvec2 a_stream;

void load_slice(uint slice) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    a_ring[slice % RING][i] = InputChunks(a_stream).at[(slice * FRAGMENTS_M + i) * SUBGROUP];
  }
}

void multiply_slice(uint slice) {
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    FragmentB b = staged_b(Place(part_origin().y + j * FRAGMENT_N, slice * FRAGMENT_K, 0));
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      sums[i][j] = coopMatMulAdd(unpack_a(a_ring[slice % RING][i]), b, sums[i][j]);
    }
  }
}

void switch_halves() { b_start = B_CHUNKS - b_start; }

void fetch_b(uint k) { fetch(B, WHOLE_K != 0 ? min(k, tile.k_end - TILE_K) : k, 0); }

void stage_in_other_half(uint next_k) {
  switch_halves();
  stage(B, 0);
  switch_halves();
  fetch_b(next_k);
}

void main() {
  locate_tile();
  a_stream = stream_of(tile.a, tile.row + part_origin().x, PART_M, args.lda);
  prepare_fetching(B, tile.column);
  fetch_b(tile.k_begin);
  [[unroll]] for (uint slice = 0; slice < RING; ++slice) load_slice(slice);
  clear_sums();
  b_start = 0;
  stage_in_other_half(tile.k_begin + TILE_K);
  switch_halves();
  barrier();
  // The last loads run past the end of k, into room that the planner leaves, and are not used.
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    [[unroll]] for (uint slice = 0; slice < SLICES; ++slice) {
      if (slice == SLICES / 2) stage_in_other_half(k + 2 * TILE_K);
      multiply_slice(slice);
      load_slice(slice + RING);
    }
    switch_halves();
    barrier();
    a_stream = advance(a_stream, 2 * TILE_K * PART_M);
  }
  store_all_sums();
}
