#version 460
#extension GL_GOOGLE_include_directive : require
// A tile of the product with only A packed as fragments. Each subgroup streams rows of its own into
// registers. All share B, whose tiles take turns in two halves of shared memory.
#include "common/matrix_prelude.glsl"
#include "gemm/operands.glsl"
#define STAGED_TILES (2 * B_CHUNKS)
#include "loops/matrix_staging.glsl"
#include "loops/matrix_sums.glsl"
#include "loops/fragment_streams.glsl"

// B reaches shared memory by these three.
#ifdef BLOCK_WEIGHTS_IN_B
#include "blocks/staging.glsl"
#else
void prepare_b() { prepare_fetching(B, tile.column); }
void fetch_b(uint k) { fetch(B, k, 0); }
void stage_b(uint start) { stage(B, 0, start); }
#endif

const uint SLICES = TILE_K / FRAGMENT_K;

uint current_half;  // The start of the tile of B that is being multiplied.

uint other_half() { return B_CHUNKS - current_half; }

void multiply_slice(uint slice) {
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    Place place = Place(part_origin().y + j * FRAGMENT_N, slice * FRAGMENT_K, 0);
    FragmentB b = staged_b(current_half, place);
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      sums[i][j] = coopMatMulAdd(streamed_a(slice, i), b, sums[i][j]);
    }
  }
}

void multiply_slices(uint first, uint end) {
  [[unroll]] for (uint slice = first; slice < end; ++slice) {
    multiply_slice(slice);
    load_a(slice + RING);
  }
}

void stage_in_other_half(uint next_k) {
  stage_b(other_half());
  fetch_b(fetchable(next_k));
}

void main() {
  locate_tile();
  open_a();
  prepare_b();
  fetch_b(fetchable(tile.k_begin));
  [[unroll]] for (uint slice = 0; slice < RING; ++slice) load_a(slice);
  clear_sums();
  current_half = 0;
  stage_in_other_half(tile.k_begin + TILE_K);
  current_half = other_half();
  barrier();
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    multiply_slices(0, SLICES / 2);
    stage_in_other_half(k + 2 * TILE_K);
    multiply_slices(SLICES / 2, SLICES);
    current_half = other_half();
    barrier();
    advance_a();
  }
  store_all_sums();
}
