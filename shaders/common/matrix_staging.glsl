// Tiles in shared memory, as matrix units load them. A tile keeps the direction of its chunks, and
// each line has one chunk of padding, so that eight lines fall into different banks.
#include "common/fetch.glsl"

const uint K_LINE = K_CHUNKS * PLANES + 1;
const uint A_CHUNKS = A_LAYOUT == ALONG_ROWS ? TILE_K * (TILE_M / 8 + 1) : TILE_M * K_LINE;
const uint B_CHUNKS = B_LAYOUT == ALONG_ROWS ? TILE_K * (TILE_N / 8 + 1) : TILE_N * K_LINE;
const uint TILE_CHUNKS = (STREAMS_A != 0 ? B_CHUNKS : A_CHUNKS) + B_CHUNKS;
shared uvec4 staged[TILE_CHUNKS > PATCH_CHUNKS ? TILE_CHUNKS : PATCH_CHUNKS];
uint b_start;  // With STREAMS_A: of the tile that is being written or read.

uint line_of(uint side) { return layout_of(side) == ALONG_ROWS ? tile_rows(side) / 8 + 1 : K_LINE; }

uint staged_index(uint side, Place place) {
  uint start = STREAMS_A != 0 ? b_start : side * A_CHUNKS;
  if (layout_of(side) == ALONG_ROWS) {
    return start + place.k * line_of(side) + place.row / 8;
  }
  return start + place.row * K_LINE + place.plane * K_CHUNKS + place.k / 8;
}

void stage(uint side, uint bank) {
  [[unroll]] for (uint turn = 0; turn < MOST_TURNS; ++turn) {
    if (!has_turn(side, turn)) continue;
    staged[staged_index(side, place_of(side, turn))] = fetched[bank][side][turn];
  }
}

FragmentA staged_a(Place place) {
  FragmentA fragment;
  uint at = staged_index(A, place);
  if (A_LAYOUT == ALONG_ROWS) coopMatLoad(fragment, staged, at, line_of(A), COLUMN_MAJOR);
  else coopMatLoad(fragment, staged, at, line_of(A), ROW_MAJOR);
  return fragment;
}

FragmentB staged_b(Place place) {
  FragmentB fragment;
  uint at = staged_index(B, place);
  if (B_LAYOUT == ALONG_ROWS) coopMatLoad(fragment, staged, at, line_of(B), ROW_MAJOR);
  else coopMatLoad(fragment, staged, at, line_of(B), COLUMN_MAJOR);
  return fragment;
}
