// The end of a product with very few rows. A thread holds TILE_M x COLUMNS sums over its share of
// k, and the LANES threads that share k out meet in shared memory.

// So many threads add up a column's lanes, since one would hold its workgroup back.
const uint ADDERS = LANES > 32 ? 8 : LANES;

shared float lane_sums[TILE_N][LANES + 1];
float sums[TILE_M][COLUMNS];

void clear_sums() {
  [[unroll]] for (uint s = 0; s < TILE_M * COLUMNS; ++s) sums[s / COLUMNS][s % COLUMNS] = 0.0;
}

float add_lanes(uint column, uint first, uint lanes, uint step) {
  float sum = 0.0;
  [[unroll]] for (uint lane = 0; lane < lanes; lane += step) sum += lane_sums[column][first + lane];
  return sum;
}

void store_all_sums(uint first_column, uint lane) {
  uint thread = gl_LocalInvocationID.x;
  [[dont_unroll]] for (uint i = 0; i < TILE_M; ++i) {
    if (i != 0) barrier();
    // Indexing the sums by a variable would move them out of registers.
    [[unroll]] for (uint s = 0; s < TILE_M * COLUMNS; ++s) {
      if (s / COLUMNS == i) {
        lane_sums[first_column + s % COLUMNS][lane] = sums[s / COLUMNS][s % COLUMNS];
      }
    }
    barrier();
    if (LANES > ADDERS) {
      uint column = thread / ADDERS, adder = thread % ADDERS;
      if (column < TILE_N) lane_sums[column][adder] = add_lanes(column, adder, LANES, ADDERS);
      barrier();
    }
    if (thread < TILE_N) {
      uint sum = floatBitsToUint(add_lanes(thread, 0, ADDERS, 1));
      store_sum(output_row(tile.row + i), output_column(tile.column + thread), sum);
    }
  }
}
