// Fetches tiles of f32, and stages each value as a high and a low f16. A subgroup takes a bundle of
// neighbouring rows at a time, and scales one step of it by one power of two. A lane has octets:
// eight values, which are one chunk once they are f16.
#include "common/staged_block.glsl"
#include "loops/matrix_parts.glsl"
#include "loops/peaks.glsl"

const uint BUNDLE_ROWS = 16;
const uint BUNDLE_OCTETS = BUNDLE_ROWS * TILE_K / 8;
const uint SUBGROUPS = THREADS / SUBGROUP;
const uint MOST_BUNDLES = (TILE_M > TILE_N ? TILE_M : TILE_N) / BUNDLE_ROWS;
// A subgroup has one bundle of a side in each round, and a lane one octet of that in each turn.
const uint ROUNDS = (MOST_BUNDLES + SUBGROUPS - 1) / SUBGROUPS;
const uint TURNS = (BUNDLE_OCTETS + SUBGROUP - 1) / SUBGROUP;

// The low parts follow the high ones along k.
const uint A_CHUNKS = STAGED_CHUNKS(TILE_M, 2 * TILE_K, 1, A_ORDER);
const uint STAGED_TILES = A_CHUNKS + STAGED_CHUNKS(TILE_N, 2 * TILE_K, 1, B_ORDER);
shared uvec4 staged[STAGED_TILES > PATCH_CHUNKS ? STAGED_TILES : PATCH_CHUNKS];
shared float factors[2][MOST_BUNDLES];  // Each undoes a bundle's scale.
shared uint unsuited_k;                 // The last step with a bundle that did not suit scaling.

// Each of these is by side.
Row fetch_rows[2][ROUNDS][TURNS][2];
uvec4 octets[2][ROUNDS][TURNS][2];  // Two quads of f32, and later the high and the low parts.
uint peaks[2][ROUNDS];
uint own_terms[2];   // The k of the lane's first octet, within a step.
uint own_chunks[2];  // Where in `staged` that octet goes.

bool all_suit;  // Of the lane's octets in this step.

Block block_of(uint side) {
  return side == A ? Block(TILE_M, 2 * TILE_K, 1, CHUNK, A_ORDER)
                   : Block(TILE_N, 2 * TILE_K, 1, CHUNK, B_ORDER);
}

uint start_of(uint side) { return side == A ? 0 : A_CHUNKS; }

// The two sides are dealt out from opposite ends, which evens out what does not divide.
uint own_bundle(uint side, uint round) {
  return round * SUBGROUPS + (side == A ? gl_SubgroupID : SUBGROUPS - 1 - gl_SubgroupID);
}

bool has_bundle(uint side, uint round) {
  uint bundles = block_of(side).rows / BUNDLE_ROWS;
  if ((round + 1) * SUBGROUPS <= bundles) return true;
  return round * SUBGROUPS < bundles && own_bundle(side, round) < bundles;
}

// Neighbouring lanes have octets that are neighbours in memory.
Place place_in_bundle(uint side, uint turn, uint lane) {
  uint order = block_of(side).order;
  uint width = order == ROW_BY_ROW     ? TILE_K / 8
               : order == TERM_BY_TERM ? BUNDLE_ROWS / 8
                                       : BUNDLE_ROWS;
  uvec2 at = deal(turn, spread_over_banks(lane, SUBGROUP, width), SUBGROUP, width);
  if (order == ROW_BY_ROW) at = at.yx;
  at *= order == TERM_BY_TERM ? uvec2(8, 1) : uvec2(1, 8);
  return Place(at.x, at.y, 0);
}

// Of the lane's first octet.
Place own_place(uint side) {
  Place place = place_in_bundle(side, 0, gl_SubgroupInvocationID % BUNDLE_OCTETS);
  place.row += own_bundle(side, 0) * BUNDLE_ROWS;
  return place;
}

// From there to another of its octets, which is the same in all lanes.
Place shift_to(uint side, uint round, uint turn) {
  Place shift = place_in_bundle(side, turn, 0);
  shift.row += round * SUBGROUPS * BUNDLE_ROWS;
  return shift;
}

// From an octet's first quad to its second, as (rows, k).
uvec2 to_second_quad(uint side) {
  return block_of(side).order == TERM_BY_TERM ? uvec2(4, 0) : uvec2(0, 4);
}

Row locate_quad(uint side, uint row, uint k) {
  Row located = locate_row(side, row);
  move_to_own_terms(side, located, Place(0, k, 0));
  return located;
}

void prepare_fetching(uint side, uint first_row) {
  Place own = own_place(side);
  own_terms[side] = own.k;
  own_chunks[side] = start_of(side) + staged_index(block_of(side), own);
  [[unroll]] for (uint round = 0; round < ROUNDS; ++round) peaks[side][round] = LOWEST_PEAK;
  [[unroll]] for (uint octet = 0; octet < ROUNDS * TURNS; ++octet) {
    Place shift = shift_to(side, octet / TURNS, octet % TURNS);
    uvec2 place = uvec2(first_row + own.row + shift.row, own.k + shift.k);
    [[unroll]] for (uint quad = 0; quad < 2; ++quad) {
      uvec2 at = place + quad * to_second_quad(side);
      fetch_rows[side][octet / TURNS][octet % TURNS][quad] = locate_quad(side, at.x, at.y);
    }
  }
}

void fetch(uint side, uint k) {
  Step step = locate_step(side, k);
  [[unroll]] for (uint round = 0; round < ROUNDS; ++round) {
    if (!has_bundle(side, round)) continue;
    [[unroll]] for (uint turn = 0; turn < TURNS; ++turn) {
      uint own_k = own_terms[side] + shift_to(side, round, turn).k;
      [[unroll]] for (uint quad = 0; quad < 2; ++quad) {
        octets[side][round][turn][quad] = load_chunk(side, fetch_rows[side][round][turn][quad],
                                                     step, own_k + quad * to_second_quad(side).y, 0);
      }
    }
  }
}

uvec2 exponents_of(uint side, uint round) {
  uvec2 sizes = NO_SIZES;
  [[unroll]] for (uint i = 0; i < 2 * TURNS; ++i) {
    sizes = with_sizes_of(sizes, octets[side][round][i / 2][i % 2]);
  }
  return exponents_in(sizes);
}

void split(uint side) {
  [[unroll]] for (uint round = 0; round < ROUNDS; ++round) {
    if (!has_bundle(side, round)) continue;
    uvec2 exponents = exponents_of(side, round);
    // The peak of the step before usually still does, and a vote is quicker than a maximum.
    if (!subgroupAll(suits(exponents, peaks[side][round]))) {
      peaks[side][round] = peak_for(subgroupMax(exponents.x));
      if (!suits(exponents, peaks[side][round])) all_suit = false;
    }
    float scale = power_of_two(scale_for(peaks[side][round]));
    [[unroll]] for (uint turn = 0; turn < TURNS; ++turn) {
      octets[side][round][turn] = split_scaled_octet(octets[side][round][turn], scale);
    }
  }
}

void stage(uint side) {
  Block block = block_of(side);
  uint to_low_parts = staged_index(block, Place(0, TILE_K, 0));
  [[unroll]] for (uint round = 0; round < ROUNDS; ++round) {
    if (!has_bundle(side, round)) continue;
    factors[side][own_bundle(side, round)] = power_of_two(-scale_for(peaks[side][round]));
    [[unroll]] for (uint turn = 0; turn < TURNS; ++turn) {
      uint at = own_chunks[side] + staged_index(block, shift_to(side, round, turn));
      staged[at] = octets[side][round][turn][0];
      staged[at + to_low_parts] = octets[side][round][turn][1];
    }
  }
}
