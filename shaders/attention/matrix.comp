#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_vote : require
// FlashAttention on matrix units. A subgroup keeps its rows of Q and of the output in registers,
// while the workgroup stages K and V in shared memory, a step of keys at a time. For a prompt the
// subgroups take different rows, and for a few queries different keys of the step.
#include "common/matrix_prelude.glsl"
#include "attention/matrix.inc"
#include "attention/tile.glsl"
#include "attention/octets.glsl"

#ifdef ELEMENT_F16
const uint ELEMENT_TYPE = F16;
#else
const uint ELEMENT_TYPE = BF16;
#endif

const uint SUBGROUPS = THREADS / SUBGROUP;
const uint KEY_PARTS = TILE_N / PART_N;
// Of one subgroup. FRAGMENT_N equals FRAGMENT_K.
const uint ROW_FRAGMENTS = PART_M / FRAGMENT_M;
const uint KEY_FRAGMENTS = PART_N / FRAGMENT_N;
const uint HEAD_FRAGMENTS = (HEAD_DIM + FRAGMENT_K - 1) / FRAGMENT_K;
const uint VALUE_FRAGMENTS =
    (VALUE_DIM + VALUE_PARTS * FRAGMENT_N - 1) / (VALUE_PARTS * FRAGMENT_N);

// Where a subgroup starts within the tile, the step and a line of V.
struct Part {
  uint row, key, column;
} part;

void locate_part() {
  const uint ROW_PARTS = TILE_M / PART_M;
  part.row = gl_SubgroupID % ROW_PARTS * PART_M;
  part.key = gl_SubgroupID / ROW_PARTS % KEY_PARTS * PART_N;
  part.column = gl_SubgroupID / ROW_PARTS / KEY_PARTS % VALUE_PARTS * VALUE_FRAGMENTS * FRAGMENT_N;
}

#include "attention/staging.glsl"
#include "attention/fragments.glsl"
#include "attention/online_softmax.glsl"
#include "attention/matrix_output.glsl"

// The fragments of Q that are held in registers come through the steps' memory, as many at a time
// as fit.
const uint HELD_FRAGMENTS = HEAD_FRAGMENTS - STAGED_HEAD_FRAGMENTS;
const uint HELD_OR_ONE = HELD_FRAGMENTS != 0 ? HELD_FRAGMENTS : 1;
const uint FITTING_Q_FRAGMENTS = (STEP_CHUNKS / TILE_M - 1) * 8 / FRAGMENT_K;
const uint Q_ROUNDS = (HELD_OR_ONE + FITTING_Q_FRAGMENTS - 1) / FITTING_Q_FRAGMENTS;
const uint ROUND_Q_FRAGMENTS = (HELD_OR_ONE + Q_ROUNDS - 1) / Q_ROUNDS;
const uint ROUND_Q_OCTETS = ROUND_Q_FRAGMENTS * FRAGMENT_K / 8;

FragmentA held_queries[ROW_FRAGMENTS * HELD_OR_ONE];
#define HELD_QUERIES(i, d) held_queries[(i) * HELD_OR_ONE + (d) % HELD_OR_ONE]

FragmentA staged_query(uint start, uint pitch, uint i, uint d) {
  FragmentA query;
  coopMatLoad(query, staged, start + (part.row + i * FRAGMENT_M) * pitch + d * FRAGMENT_K / 8,
              pitch, ROW_MAJOR);
  return query;
}

// Drivers do not unroll a loop that holds a barrier. So here and in store_tile(), an inner loop
// goes over all fragments and picks those of the round, which keeps them in registers.
void hold_queries() {
  [[dont_unroll]] for (uint round = 0; round < Q_ROUNDS; ++round) {
    stage_queries(round * ROUND_Q_OCTETS, ROUND_Q_OCTETS, 0);
    barrier();
    [[unroll]] for (uint d = 0; d < HELD_FRAGMENTS; ++d) {
      if (d / ROUND_Q_FRAGMENTS != round) continue;
      [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
        HELD_QUERIES(i, d) = staged_query(0, ROUND_Q_OCTETS | 1, i, d % ROUND_Q_FRAGMENTS);
      }
    }
    barrier();
  }
}

void multiply_keys() {
  [[unroll]] for (uint at = 0; at < ROW_FRAGMENTS * KEY_FRAGMENTS; ++at) {
    scores[at] = FragmentSums(0.0);
  }
  [[unroll]] for (uint d = 0; d < HEAD_FRAGMENTS; ++d) {
    FragmentA queries[ROW_FRAGMENTS];
    [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
      if (d < HELD_FRAGMENTS) queries[i] = HELD_QUERIES(i, d);
      else queries[i] = staged_query(STEP_CHUNKS, STAGED_Q_PITCH, i, d - HELD_FRAGMENTS);
    }
    [[unroll]] for (uint j = 0; j < KEY_FRAGMENTS; ++j) {
      FragmentB keys;
      uint start = (part.key + j * FRAGMENT_N) * K_PITCH + d * FRAGMENT_K / 8;
      coopMatLoad(keys, staged, start, K_PITCH, COLUMN_MAJOR);
      [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
        SCORES(i, j) = coopMatMulAdd(queries[i], keys, SCORES(i, j));
      }
    }
  }
}

FragmentA weights[ROW_FRAGMENTS];  // Of one fragment of keys.

// A product with ones sums the weights just as they were rounded.
void multiply_values(uint j) {
  FragmentB ones = FragmentB(Element(1.0));
  [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
    weight_sums[i] = coopMatMulAdd(weights[i], ones, weight_sums[i]);
  }
  [[unroll]] for (uint column = 0; column < VALUE_FRAGMENTS; ++column) {
    FragmentB values;
    uint start =
        V_START + (part.key + j * FRAGMENT_K) * V_PITCH + (part.column + column * FRAGMENT_N) / 8;
    coopMatLoad(values, staged, start, V_PITCH, ROW_MAJOR);
    [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
      SUMS(i, column) = coopMatMulAdd(weights[i], values, SUMS(i, column));
    }
  }
}

void add_values_in_place() {
  [[unroll]] for (uint j = 0; j < KEY_FRAGMENTS; ++j) {
    [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
      weights[i] = operand_in_place(weights_of(SCORES(i, j), i, true));
    }
    multiply_values(j);
  }
}

// The fragments of scores take turns in the first place, since this loop holds barriers.
void add_values_by_exchange() {
  [[dont_unroll]] for (uint j = 0; j < KEY_FRAGMENTS; ++j) {
    subgroupBarrier();
    [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
      put_in_exchange(weights_of(SCORES(i, 0), i, false), i);
    }
    narrow_exchange();
    [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) weights[i] = operand_from_exchange(i);
    multiply_values(j);
    [[unroll]] for (uint at = 1; at < ROW_FRAGMENTS * KEY_FRAGMENTS; ++at) {
      scores[at - 1] = scores[at];
    }
  }
}

// One of K and V is staged while the other is read. After the last step comes the last again, since
// a load under a test may be waited for at once.
void take_steps(uint step, bool in_place) {
  [[dont_unroll]] while (step < tile.end_step) {
    uint next = next_shown(step + 1), fetched = next < tile.end_step ? next : step;
    stage_keys(step);
    if (FETCHES_AHEAD != 0) fetch_keys(fetched);
    else fetch_values(step);
    barrier();
    multiply_keys();
    if (V_OVERLAPS_K) barrier();
    stage_values(step);
    if (FETCHES_AHEAD != 0) fetch_values(fetched);
    else fetch_keys(fetched);
    barrier();
    finish_scores(step, in_place);
    if (maxima_lag_too_far(in_place)) raise_maxima(in_place);
    if (in_place) add_values_in_place();
    else add_values_by_exchange();
    if (in_place ? V_OVERLAPS_K : true) barrier();
    step = next;
  }
  share_weight_sums(in_place);
}

void main() {
  locate_tile();
  locate_part();
  uint first_step = next_shown(tile.first_step);
  fetch_keys(first_step);
  if (FETCHES_AHEAD != 0) fetch_values(first_step);
  write_places();
  clear_rows();
  if (STAGED_HEAD_FRAGMENTS != 0) {
    stage_queries(HELD_FRAGMENTS * FRAGMENT_K / 8, STAGED_Q_OCTETS, STEP_CHUNKS);
  }
  if (HELD_FRAGMENTS != 0) hold_queries();
  else barrier();
  if (TRIES_IN_PLACE != 0) try_in_place();
  barrier();
  if (TRIES_IN_PLACE != 0 ? !lanes_differ : false) take_steps(first_step, true);
  else take_steps(first_step, false);
  store_tile();
}
