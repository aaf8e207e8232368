// A tile of the product in plain arithmetic. A thread holds PART_M x PART_N sums, in blocks of
// 4 x 4 that are spread over the tile, and adds to each in rising k. The includer says what a Term is.
#include "loops/fetch.glsl"

const uint SLICES = TILE_K;
const uint QUADS_M = PART_M / 4;
const uint QUADS_N = PART_N / 4;
const uint THREADS_M = TILE_M / PART_M;
const uint THREADS_N = TILE_N / PART_N;

// Shared memory holds terms as [k][row of A, then of B]. One quad of padding a line spreads
// transposing stores over the banks.
const uint LINE = (TILE_M + TILE_N) / 4 + 1;
shared Terms staged[TILE_K * LINE];

uvec2 first_quad;  // This thread's, as (row, column) / 4.
Terms a_values[2][QUADS_M];
Terms b_values[2][QUADS_N];
Terms sums[PART_M * QUADS_N];

// 32 neighbouring threads form a block of 4 x 8, which reads the least shared memory.
uvec2 locate_thread() {
  uint block = gl_LocalInvocationID.x / 32;
  uint lane = gl_LocalInvocationID.x % 32;
  return uvec2(block / (THREADS_N / 8) * 4 + lane / 8, block % (THREADS_N / 8) * 8 + lane % 8);
}

uvec2 output_of(uint sum) {
  uint row = sum / QUADS_N;
  uvec2 quad = first_quad + uvec2(row / 4 * THREADS_M, sum % QUADS_N * THREADS_N);
  return uvec2(tile.row + row % 4, tile.column) + 4 * quad;
}

void fetch_both(uint k, uint bank) {
  fetch(A, k, bank);
  fetch(B, k, bank);
}

// Four terms of a chunk, from its element i on.
Terms quad_of(uint side, uvec4 chunk, uint i) {
  return Terms(term_of(side, chunk, i), term_of(side, chunk, i + 1), term_of(side, chunk, i + 2),
               term_of(side, chunk, i + 3));
}

void stage_quad(uint order, Place place, uint at, Terms quad) {
  if (order == TERM_BY_TERM) {
    staged[at] = quad;
  } else {
    [[unroll]] for (uint i = 0; i < 4; ++i) staged[at + i * LINE][place.row % 4] = quad[i];
  }
}

void stage(uint side, uint bank) {
  Block block = block_of(side);
  [[unroll]] for (uint turn = 0; turn < MOST_TURNS; ++turn) {
    if (!has_turn(block, turn)) continue;
    Place place = place_of(block, turn);
    uint at = place.k * LINE + side * (TILE_M / 4) + place.row / 4;
    uvec4 chunk = fetched[bank][side][turn];
    stage_quad(block.order, place, at, quad_of(side, chunk, 0));
    if (block.chunk == 8) {
      at += block.order == TERM_BY_TERM ? 1 : 4 * LINE;
      stage_quad(block.order, place, at, quad_of(side, chunk, 4));
    }
  }
}

void stage_both(uint bank) {
  stage(A, bank);
  stage(B, bank);
}

void load_slice(uint slice, uint slot) {
  uint line = slice * LINE;
  [[unroll]] for (uint i = 0; i < QUADS_M; ++i) {
    a_values[slot][i] = staged[line + first_quad.x + i * THREADS_M];
  }
  [[unroll]] for (uint j = 0; j < QUADS_N; ++j) {
    b_values[slot][j] = staged[line + TILE_M / 4 + first_quad.y + j * THREADS_N];
  }
}

void multiply_slice(uint slot, uint half_index) {
  [[unroll]] for (uint row = 0; row < PART_M / 2; ++row) {
    uint i = half_index * PART_M / 2 + row;
    [[unroll]] for (uint step = 0; step < PART_N; ++step) {
      // Back and forth, so that consecutive fused products share an operand.
      uint j = i % 2 == 0 || UNFUSED != 0 ? step : PART_N - 1 - step;
      sums[i * QUADS_N + j / 4][j % 4] =
          plus_product(sums[i * QUADS_N + j / 4][j % 4], a_values[slot][i / 4][i % 4],
                       b_values[slot][j / 4][j % 4]);
    }
  }
}

#include "loops/schedules.glsl"

shared bool needs_repair;

bool tile_needs_repair() {
  needs_repair = false;
  barrier();
  for (uint i = gl_LocalInvocationID.x; i < max(TILE_M, TILE_N); i += THREADS) {
    Line row = output_row(tile.row + i % TILE_M);
    Line column = output_column(tile.column + i % TILE_N);
    if (owns(row, column)) needs_repair = true;
  }
  barrier();
  return needs_repair;
}

// Unrolled, this would be too long for some drivers, which then move the sums out of registers. So
// the loop takes the first four rows each time, and shifts the others up.
void store_all_sums() {
  const uint BLOCK = 4 * QUADS_N;
  Quad quads[QUADS_N];
  [[unroll]] for (uint j = 0; j < QUADS_N; ++j) quads[j] = output_quad(output_of(j).y);
  [[dont_unroll]] for (uint first = 0; first < sums.length(); first += BLOCK) {
    Terms block[BLOCK];
    [[unroll]] for (uint i = 0; i < BLOCK; ++i) block[i] = sums[i];
    [[unroll]] for (uint i = BLOCK; i < sums.length(); ++i) sums[i - BLOCK] = sums[i];
    [[unroll]] for (uint i = 0; i < 4; ++i) {
      Line row = output_row(output_of(first).x + i);
      [[unroll]] for (uint j = 0; j < QUADS_N; ++j) {
        store_sums(row, quads[j], bits_of(block[i * QUADS_N + j]));
      }
    }
  }
}

void main() {
  locate_tile();
  if (SCALING == REPAIRED_SUMS && !tile_needs_repair()) return;
  first_quad = locate_thread();
  [[unroll]] for (uint i = 0; i < sums.length(); ++i) {
    uvec2 at = output_of(i);
    sums[i] = Terms(0);
    if (CARRIES != 0 && at.x < args.m && at.y < args.n) {
      sums[i] = from_bits(load_partial_sums(args.carried_sums, tile.batch, at.x, at.y));
    }
  }
  prepare_fetching(A, tile.row);
  prepare_fetching(B, tile.column);
  multiply_tiles();
  store_all_sums();
}
