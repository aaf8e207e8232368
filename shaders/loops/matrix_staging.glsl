// Tiles in shared memory, for matrix units. A loop says how many it keeps, by STAGED_TILES.
#include "common/staged_block.glsl"
#include "loops/fetch.glsl"
#include "loops/matrix_parts.glsl"

const uint A_CHUNKS = STAGED_CHUNKS(TILE_M, TILE_K, PLANES, A_ORDER);
const uint B_CHUNKS = STAGED_CHUNKS(TILE_N, TILE_K, PLANES, B_ORDER);
shared uvec4 staged[STAGED_TILES > PATCH_CHUNKS ? STAGED_TILES : PATCH_CHUNKS];

void stage(uint side, uint bank, uint start) {
  Block block = block_of(side);
  [[unroll]] for (uint turn = 0; turn < MOST_TURNS; ++turn) {
    if (!has_turn(block, turn)) continue;
    staged[start + staged_index(block, place_of(block, turn))] = fetched[bank][side][turn];
  }
}

FragmentA staged_a(uint start, Place place) {
  FragmentA fragment;
  LOAD_STAGED_A(fragment, staged, start, block_of(A), place)
  return fragment;
}

FragmentB staged_b(uint start, Place place) {
  FragmentB fragment;
  LOAD_STAGED_B(fragment, staged, start, block_of(B), place)
  return fragment;
}
