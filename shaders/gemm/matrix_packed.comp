#version 460
#extension GL_GOOGLE_include_directive : require
// A tile of the product from packed fragments. Each subgroup streams its own operands into a ring
// of registers, AHEAD slices before their turn, and shares them with the others through the cache.
#include "common/matrix_prelude.glsl"
#include "common/tile.glsl"
#include "common/packed_fragments.glsl"

shared uvec4 staged[PATCH_CHUNKS];
#include "common/matrix_sums.glsl"

const uint RING = AHEAD + 1;
FragmentA a_ring[RING][FRAGMENTS_M];
FragmentB b_ring[RING][FRAGMENTS_N];
uvec2 a_stream, b_stream;

// lda and ldb are the padded length of k.
uvec2 stream_of(uvec2 base, uint first_row, uint rows, uint ld) {
  return advance(base, 2 * (first_row * ld + tile.k_begin * rows) + 16 * gl_SubgroupInvocationID);
}

void load_slice(uint slice) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    a_ring[slice % RING][i] = unpack_a(InputChunks(a_stream).at[(slice * FRAGMENTS_M + i) * SUBGROUP]);
  }
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    b_ring[slice % RING][j] = unpack_b(InputChunks(b_stream).at[(slice * FRAGMENTS_N + j) * SUBGROUP]);
  }
}

void multiply_slice(uint slot) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      sums[i][j] = coopMatMulAdd(a_ring[slot][i], b_ring[slot][j], sums[i][j]);
    }
  }
}
//LAB
void load_pair(uint slot, uint k) {
  uint lane = gl_SubgroupInvocationID;
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    uint at = (tile.row + part_origin().x + i * 16 + lane / 4) * 512 + lane % 4;
    uvec4 p = InputChunks(advance(tile.a, 2 * k)).at[at], q = InputChunks(advance(tile.a, 2 * k)).at[at + 4096];
    a_ring[slot % RING][i] = unpack_a(uvec4(p.x, q.x, p.y, q.y));
    a_ring[(slot + 1) % RING][i] = unpack_a(uvec4(p.z, q.z, p.w, q.w));
  }
  [[unroll]] for (uint i = 0; i < FRAGMENTS_N; ++i) {
    uint at = (tile.column + part_origin().y + i * 16 + lane / 4) * 512 + lane % 4;
    uvec4 p = InputChunks(advance(tile.b, 2 * k)).at[at], q = InputChunks(advance(tile.b, 2 * k)).at[at + 4096];
    b_ring[slot % RING][i] = unpack_b(uvec4(p.xy, q.xy));
    b_ring[(slot + 1) % RING][i] = unpack_b(uvec4(p.zw, q.zw));
  }
}
//END

void main() {
  locate_tile();
  a_stream = stream_of(tile.a, tile.row + part_origin().x, PART_M, args.lda);
  b_stream = stream_of(tile.b, tile.column + part_origin().y, PART_N, args.ldb);
  clear_sums();
//LAB
  if ((EXPERIMENT & 1) != 0) {
    if (RING == 4) load_pair(0, 0);
    [[dont_unroll]] for (uint k = 0; k < tile.k_end; k += 16 * RING) {
      load_pair(2, k + 32); multiply_slice(0); multiply_slice(1);
      if (RING == 4) { load_pair(0, (k + 64) & 4095); multiply_slice(2 % RING); multiply_slice(3 % RING); }
    }
  } else {
//END
  [[unroll]] for (uint slice = 0; slice < AHEAD; ++slice) load_slice(slice);
  // The last loads run past the end of k, into room that the planner leaves, and are not used.
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    [[unroll]] for (uint slice = 0; slice < TILE_K / FRAGMENT_K; ++slice) {
      load_slice(slice + AHEAD);
      multiply_slice(slice % RING);
    }
    a_stream = advance(a_stream, 2 * TILE_K * PART_M);
    b_stream = advance(b_stream, 2 * TILE_K * PART_N);
//LAB
    if ((EXPERIMENT & 2) != 0) barrier();
//END
  }
//LAB
  }
//END
  store_all_sums();
}
