// A subgroup's own rows of A, from packed fragments into a ring of registers.
#include "common/packed_fragments.glsl"

const uint RING = AHEAD + 1;
// The ring holds chunks as they come. Making a fragment of one would wait for its load.
uvec4 a_ring[RING][FRAGMENTS_M];
uvec2 a_stream;

void open_a() { a_stream = stream_of(tile.a, tile.row + part_origin().x, PART_M, args.lda); }

// The last loads run past the end of k, into room that the planner leaves, and are not used.
void load_a(uint slice) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    a_ring[slice % RING][i] = InputChunks(a_stream).at[(slice * FRAGMENTS_M + i) * SUBGROUP];
  }
}

void advance_a() { a_stream = advance(a_stream, 2 * TILE_K * PART_M); }
