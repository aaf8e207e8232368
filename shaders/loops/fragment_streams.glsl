// A subgroup's own rows of an operand, from packed fragments into a ring of registers. A slice is
// loaded while the one before it is multiplied; a third in flight would spill.
#include "common/packed_fragments.glsl"

const uint RING = 2;

// The rings hold chunks as they come. Making a fragment of one would wait for its load.
uvec4 a_ring[RING][FRAGMENTS_M];
uvec4 b_ring[RING][FRAGMENTS_N];
// Of the current step: this lane's first chunk, or the first fragment if lanes do not matter.
uvec2 a_stream, b_stream;

// ld is the padded length of k.
uvec2 stream_of(uvec2 base, uint first_row, uint rows, uint ld, bool by_lanes) {
  uint lane = by_lanes ? gl_SubgroupInvocationID : 0;
  return advance(base, 16 / CHUNK * (first_row * ld + tile.k_begin * rows) + 16 * lane);
}

void open_a() {
  a_stream = stream_of(tile.a, tile.row + part_origin().x, PART_M, args.lda, a_goes_by_lanes());
}

void open_b() {
  b_stream = stream_of(tile.b, tile.column + part_origin().y, PART_N, args.ldb, b_goes_by_lanes());
}

void advance_a() { a_stream = advance(a_stream, 16 / CHUNK * TILE_K * PART_M); }
void advance_b() { b_stream = advance(b_stream, 16 / CHUNK * TILE_K * PART_N); }

uint a_start(uint slice, uint i) { return (slice * FRAGMENTS_M + i) * A_FRAGMENT_CHUNKS; }
uint b_start(uint slice, uint j) { return (slice * FRAGMENTS_N + j) * B_FRAGMENT_CHUNKS; }

// The last loads run past the end of k, into room that the planner leaves, and are not used.
void load_a(uint slice) {
  if (!a_goes_by_lanes()) return;
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    a_ring[slice % RING][i] = InputChunks(a_stream).at[a_start(slice, i)];
  }
}

void load_b(uint slice) {
  if (!b_goes_by_lanes()) return;
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    b_ring[slice % RING][j] = InputChunks(b_stream).at[b_start(slice, j)];
  }
}

FragmentA streamed_a(uint slice, uint i) {
  if (a_goes_by_lanes()) return unpack_a(a_ring[slice % RING][i]);
  FragmentA fragment;
  coopMatLoad(fragment, InputChunks(a_stream).at, a_start(slice, i), FRAGMENT_LINE, ROW_MAJOR);
  return fragment;
}

FragmentB streamed_b(uint slice, uint j) {
  if (b_goes_by_lanes()) return unpack_b(b_ring[slice % RING][j]);
  FragmentB fragment;
  coopMatLoad(fragment, InputChunks(b_stream).at, b_start(slice, j), FRAGMENT_LINE, COLUMN_MAJOR);
  return fragment;
}
