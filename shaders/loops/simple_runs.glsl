// The loop of gemm/block_dots.comp that takes the fewest registers, for many small workgroups. The
// threads that share k out are whole subgroups.

const uint TURNS = PART_K / 32;

Row rows_to_round[TILE_M];

void locate_rows_to_round() {
  [[unroll]] for (uint i = 0; i < TILE_M; ++i) rows_to_round[i] = locate_row(A, tile.row + i);
}

const uint OWN_OCTETS = (STEP_OCTETS + THREADS - 1) / THREADS;  // Of each row.

// All threads of the workgroup call this. It waits until they are done with the step before.
void round_rows(uint k) {
  vec4 low[TILE_M * OWN_OCTETS], high[TILE_M * OWN_OCTETS];
  bool has_octets = THREADS <= STEP_OCTETS || thread_number() < STEP_OCTETS;
  [[unroll]] for (uint i = 0; i < TILE_M * OWN_OCTETS; ++i) {
    uint number = (i % OWN_OCTETS * THREADS + thread_number()) % STEP_OCTETS;
    load_matrix_octet(view_of(A), rows_to_round[i / OWN_OCTETS], k + 8 * number, low[i], high[i]);
  }
  if (k != tile.k_begin) barrier();
  if (has_octets) {
    [[unroll]] for (uint i = 0; i < TILE_M * OWN_OCTETS; ++i) {
      if (!has_row(i / OWN_OCTETS)) continue;
      round_octet(i / OWN_OCTETS, i % OWN_OCTETS * THREADS + thread_number(), low[i], high[i]);
    }
  }
  barrier();
}

// Past the end of k comes the last run again, which meets zeros of A.
void fetch_weights(uint k) {
  uint number = min(k / RUN_WEIGHTS + own_lane(), tile.k_end / RUN_WEIGHTS - 1);
  [[unroll]] for (uint j = 0; j < PART_N; ++j) {
    runs[j] = fetch_run(view_of(B), tile.column + first_column() + j, number);
  }
}

// Time any change on NVIDIA. A version with these steps in functions, as in the other loop, took
// up to 1.8 times as long there.
void main() {
  locate_tile();
  fetch_weights(tile.k_begin);
  prepare_decoding();
  prepare_byte_levels();
  locate_rows_to_round();
  [[unroll]] for (uint s = 0; s < TILE_M * PART_N; ++s) sums[s / PART_N][s % PART_N] = 0.0;

  uint turn = 0;
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TURN_K) {
    if (turn == 0) round_rows(k);
    [[unroll]] for (uint j = 0; j < PART_N; ++j) codes[j] = unpack_run(runs[j], own_lane());
    multiply_run(turn * LANES + own_lane());
    // Fetching before the products would take registers, and leave room for fewer threads.
    if (k + TURN_K >= tile.k_end) break;
    fetch_weights(k + TURN_K);
    turn = (turn + 1) % TURNS;
  }
  store_all_sums();
}
