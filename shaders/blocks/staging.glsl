// Brings a tile of block-quantised weights into shared memory, as A's type. The runs wait in
// registers as they were loaded, and are decoded on their way to shared memory.
#include "blocks/narrowing.glsl"

const uint RUNS_A_ROW = TILE_K / RUN_WEIGHTS;
const uint TILE_RUNS = TILE_N * RUNS_A_ROW;
const uint RUN_TURNS = (TILE_RUNS + THREADS - 1) / THREADS;

Run fetched_runs[RUN_TURNS];
uint first_fetched_run;  // Counted along the whole row.

// As (row, run). Eight neighbouring threads take eight rows, which fall into different banks.
uvec2 run_place(uint turn) {
  uint number = turn * THREADS + gl_LocalInvocationID.x;
  return uvec2(number / (8 * RUNS_A_ROW) * 8 + number % 8, number / 8 % RUNS_A_ROW);
}

void prepare_b() { prepare_decoding(); }

void fetch_b(uint k) {
  first_fetched_run = k / RUN_WEIGHTS;
  [[unroll]] for (uint turn = 0; turn < RUN_TURNS; ++turn) {
    if (!has_turn(TILE_RUNS, turn)) continue;
    uvec2 place = run_place(turn);
    fetched_runs[turn] =
        fetch_run_or_zeros(view_of(B), tile.column + place.x, first_fetched_run + place.y);
  }
}

uvec2 quad_in_order(Codes codes, uint quad) {
  return reordered(A_TYPE, narrow_quad(codes, quad));
}

void stage_b(uint start) {
  [[unroll]] for (uint turn = 0; turn < RUN_TURNS; ++turn) {
    if (!has_turn(TILE_RUNS, turn)) continue;
    uvec2 place = run_place(turn);
    Codes codes = unpack_run(fetched_runs[turn], first_fetched_run + place.y);
    [[unroll]] for (uint octet = 0; octet < 4; ++octet) {
      uint at = staged_index(block_of(B), Place(place.x, octet_k(place.y, octet), 0));
      staged[start + at] = uvec4(quad_in_order(codes, 2 * octet), quad_in_order(codes, 2 * octet + 1));
    }
  }
}
