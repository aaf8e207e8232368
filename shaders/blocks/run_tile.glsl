// The runs of one step of the tile, dealt out to the threads. They wait in registers as they were
// loaded.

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

void fetch_b(uint k) {
  first_fetched_run = k / RUN_WEIGHTS;
  [[unroll]] for (uint turn = 0; turn < RUN_TURNS; ++turn) {
    if (!has_turn(TILE_RUNS, turn)) continue;
    uvec2 place = run_place(turn);
    fetched_runs[turn] =
        fetch_run_or_zeros(view_of(B), tile.column + place.x, first_fetched_run + place.y);
  }
}

Codes unpack_fetched_run(uint turn) {
  return unpack_run(fetched_runs[turn], first_fetched_run + run_place(turn).y);
}
