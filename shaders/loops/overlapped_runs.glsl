// The loop of gemm/block_dots.comp for wide tiles, which round A for more columns at once. A
// subgroup may have several columns. A thread fetches its next weights before it multiplies.

void clear_sums() {
  [[unroll]] for (uint s = 0; s < OWN_SUMS; ++s) sums[s] = 0.0;
}

// Within the tile.
uint place_of_sum(uint s) { return s / PART_N * TILE_N + first_column() + s % PART_N; }

void fetch_weights(uint run) {
  [[unroll]] for (uint j = 0; j < PART_N; ++j) {
    runs[j] = fetch_run(view_of(B), tile.column + first_column() + j, run);
  }
}

void unpack_weights() {
  [[unroll]] for (uint j = 0; j < PART_N; ++j) codes[j] = unpack_run(runs[j], own_lane());
}

const uint OWN_OCTETS = (TILE_M * STEP_OCTETS + THREADS - 1) / THREADS;  // Of all rows.

// All threads of the workgroup call this. It waits until they are done with the step before.
void round_rows(uint k) {
  vec4 low[OWN_OCTETS], high[OWN_OCTETS];
  [[unroll]] for (uint i = 0; i < OWN_OCTETS; ++i) {
    uvec2 at = deal(i, thread_number(), THREADS, STEP_OCTETS);
    load_matrix_octet(view_of(A), locate_row(A, tile.row + at.y), k + 8 * at.x, low[i], high[i]);
  }
  if (k != tile.k_begin) barrier();
  [[unroll]] for (uint i = 0; i < OWN_OCTETS; ++i) {
    uvec2 at = deal(i, thread_number(), THREADS, STEP_OCTETS);
    bool exists = (i + 1) * THREADS <= TILE_M * STEP_OCTETS || at.y < TILE_M;
    bool is_read = WHOLE_K != 0 || k + 8 * at.x / TURN_K * TURN_K < tile.k_end;
    if (exists && is_read && has_row(at.y)) round_octet(at.y, at.x, low[i], high[i]);
  }
  barrier();
}

// Past the end of k comes the last run again, which meets zeros of A.
uint own_run(uint k) {
  uint run = k / RUN_WEIGHTS + own_lane();
  return WHOLE_K != 0 ? run : min(run, tile.k_end / RUN_WEIGHTS - 1);
}

// Pairs of lanes each give the other half of their sums, and add to the rest, until each sum is
// shared so many ways. A macro, since a loop is unrolled only if its length is a constant.
#define FOLD_SUMS(ways)                                                                    \
  if (ways <= LANES_TOGETHER) {                                                            \
    const uint DISTANCE = LANES_TOGETHER / ways, HALF = OWN_SUMS / ways;                   \
    bool upper = (gl_SubgroupInvocationID & DISTANCE) != 0;                                \
    if (HALF == 0) sums[0] += subgroupShuffleXor(sums[0], DISTANCE);                       \
    [[unroll]] for (uint i = 0; i < HALF; ++i) {                                           \
      float one = sums[i], other = sums[HALF + i];                                         \
      sums[i] = (upper ? other : one) + subgroupShuffleXor(upper ? one : other, DISTANCE); \
    }                                                                                      \
  }

// For up to 16 lanes a column.
void add_to_subgroup_sums(bool is_first_step) {
  FOLD_SUMS(2) FOLD_SUMS(4) FOLD_SUMS(8) FOLD_SUMS(16)
  const uint KEPT = (OWN_SUMS + LANES_TOGETHER - 1) / LANES_TOGETHER;
  const uint LANES_ALIKE = LANES_TOGETHER * KEPT / OWN_SUMS;
  uint lane = gl_SubgroupInvocationID % LANES_TOGETHER, along = gl_SubgroupID % SUBGROUPS_ALONG;
  [[unroll]] for (uint i = 0; i < KEPT; ++i) {
    uint at = place_of_sum(lane / LANES_ALIKE * KEPT + i);
    if (lane % LANES_ALIKE == 0) {
      subgroup_sums[along][at] = is_first_step ? sums[i] : subgroup_sums[along][at] + sums[i];
    }
  }
}

void multiply_step(uint step_k) {
  uint step_end = min(step_k + TILE_K, tile.k_end);
  // After the last turn comes the last again, since a load under a test is waited for at once.
  uint last_k = step_k + (step_end - step_k - 1) / TURN_K * TURN_K;
  uint later_k = step_end < tile.k_end ? step_end : last_k;
  clear_sums();
  uint k = step_k;
  [[dont_unroll]] do {
    unpack_weights();
    uint run = (k - step_k) / RUN_WEIGHTS + own_lane();
    k += TURN_K;
    fetch_weights(own_run(k < step_end ? k : later_k));
    multiply_run(run);
  } while (k < step_end);
  add_to_subgroup_sums(step_k == tile.k_begin);
}

// The first weights have been fetched.
void multiply_steps() {
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    round_rows(k);
    multiply_step(k);
  }
}

void main() {
  locate_tile();
  fetch_weights(own_run(tile.k_begin));
  prepare_decoding();
  prepare_byte_levels();
  multiply_steps();
  store_all_sums();
}
