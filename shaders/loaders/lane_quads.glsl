// Loads both operands of a product from where they lie into the lanes that multiply them, as the
// quads of common/lane_fragments.glsl. In a round, each of a row's four lanes has eight of its terms.
// Where the rows are contiguous, a lane has a run of neighbouring rows, and loads it term by term.
// The rows of a part are then in another order in the fragments.

const uint ROUND_K = 32;
const uint ROUNDS = PART_K / ROUND_K;

const uint A_OWN = PART_M / ROWS_AT_ONCE;
const uint B_OWN = PART_N / ROWS_AT_ONCE;
const uint A_RUN = A_ORDER != TERM_BY_TERM ? 1 : A_OWN % 8 == 0 ? 8 : A_OWN & -A_OWN;
const uint B_RUN = B_ORDER != TERM_BY_TERM ? 1 : B_OWN % 8 == 0 ? 8 : B_OWN & -B_OWN;
const uint A_LOADS = A_ORDER == TERM_BY_TERM ? 8 * A_OWN / A_RUN : A_OWN;
const uint B_LOADS = B_ORDER == TERM_BY_TERM ? 8 * B_OWN / B_RUN : B_OWN;

uvec4 a_fetched[ROUNDS][A_LOADS];
uvec4 b_fetched[ROUNDS][B_LOADS];

// The row of the part that has this place in the fragments.
uint row_at(uint place, uint run) {
  uint own = place / ROWS_AT_ONCE;
  return (own / run * ROWS_AT_ONCE + place % ROWS_AT_ONCE) * run + own % run;
}

uvec4 load_own_chunk(uint side, uint top, Step step, uint round, uint i) {
  Row row = locate_row(side, top + i * ROWS_AT_ONCE + lane_row());
  return load_chunk(side, row, step, round * ROUND_K + 8 * lane_in_row(), 0);
}

uvec4 load_own_run(uint side, uint top, Step step, uint round, uint i, uint run) {
  View view = view_of(side);
  uint row = min(top + (i / 8 * ROWS_AT_ONCE + lane_row()) * run, view.rows - run);
  uint own_k = round * ROUND_K + 8 * lane_in_row() + i % 8;
  uvec4 loaded = uvec4(0);
  if (within_k(view, step.k + own_k)) {
    loaded = load_run(view.type, run, step.address, own_k * view.ld + row);
  }
  return loaded;
}

void fetch_step(uint k) {
  uvec3 origin = uvec3(tile.row, tile.column, k) + part_origin();
  Step a = locate_step(A, origin.z);
  Step b = locate_step(B, origin.z);
  [[unroll]] for (uint round = 0; round < ROUNDS; ++round) {
    [[unroll]] for (uint i = 0; i < B_LOADS; ++i) {
      if (B_ORDER == TERM_BY_TERM) b_fetched[round][i] = load_own_run(B, origin.y, b, round, i, B_RUN);
      else b_fetched[round][i] = load_own_chunk(B, origin.y, b, round, i);
    }
    [[unroll]] for (uint i = 0; i < A_LOADS; ++i) {
      if (A_ORDER == TERM_BY_TERM) a_fetched[round][i] = load_own_run(A, origin.x, a, round, i, A_RUN);
      else a_fetched[round][i] = load_own_chunk(A, origin.x, a, round, i);
    }
  }
}

uvec4 fetched(uint side, uint round, uint i) {
  return side == A ? a_fetched[round][i] : b_fetched[round][i];
}

// Of the lane's row `own`. The quads are counted through the step.
uvec2 quad_of(uint side, uint own, uint quad) {
  uint round = quad / 2;
  if ((side == A ? A_ORDER : B_ORDER) != TERM_BY_TERM) {
    return quad % 2 == 0 ? fetched(side, round, own).xy : fetched(side, round, own).zw;
  }
  uint run = side == A ? A_RUN : B_RUN;
  uint first = own / run * 8 + quad % 2 * 4;
  uint word = own % run / 2;
  uvec2 even = uvec2(fetched(side, round, first)[word], fetched(side, round, first + 2)[word]);
  uvec2 odd = uvec2(fetched(side, round, first + 1)[word], fetched(side, round, first + 3)[word]);
  return own % run % 2 == 0 ? even & 0xffffu | odd << 16 : even >> 16 | odd & 0xffff0000u;
}
