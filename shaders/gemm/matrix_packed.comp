#version 460
#extension GL_GOOGLE_include_directive : require
// A tile of the product from packed fragments. Each subgroup streams its own operands into a ring
// of registers, AHEAD slices before their turn, and shares them with the others through the cache.
#include "common/matrix_prelude.glsl"
#include "common/tile.glsl"

shared uvec4 staged[PATCH_CHUNKS];
#include "common/matrix_sums.glsl"
#include "common/streamed_a.glsl"

uvec4 b_ring[RING][FRAGMENTS_N];
uvec2 b_stream;

void load_slice(uint slice) {
  load_a(slice);
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    b_ring[slice % RING][j] = InputChunks(b_stream).at[(slice * FRAGMENTS_N + j) * SUBGROUP];
  }
}

void multiply_slice(uint slot) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      sums[i][j] = coopMatMulAdd(unpack_a(a_ring[slot][i]), unpack_b(b_ring[slot][j]), sums[i][j]);
    }
  }
}

void main() {
  locate_tile();
  open_a();
  b_stream = stream_of(tile.b, tile.column + part_origin().y, PART_N, args.ldb);
  clear_sums();
  [[unroll]] for (uint slice = 0; slice < AHEAD; ++slice) load_slice(slice);
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    [[unroll]] for (uint slice = 0; slice < TILE_K / FRAGMENT_K; ++slice) {
      load_slice(slice + AHEAD);
      multiply_slice(slice % RING);
    }
    advance_a();
    b_stream = advance(b_stream, 2 * TILE_K * PART_N);
  }
  store_all_sums();
}
