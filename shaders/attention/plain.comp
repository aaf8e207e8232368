#version 460
#extension GL_GOOGLE_include_directive : require
// Attention in f32, with no matrix units, in the steps of deterministic mode. Eight threads share a
// row: each has four of a step's 32 scores, and four of every 32 columns of the output. Q, K and V
// pass through shared memory in slabs of 32 elements.
#include "common/prelude.glsl"
#include "attention/tile.glsl"
#include "attention/octets.glsl"

const uint LANES = 8;
const uint ROWS_AT_ONCE = THREADS / LANES;
const uint PITCH = LANES + 1;  // In quads.
const uint HEAD_SLABS = (HEAD_DIM + 31) / 32;
const uint VALUE_SLABS = (VALUE_DIM + 31) / 32;
const float HIDDEN = -1.0;  // In place of the weight of a key that the row does not see.

shared vec4 row_slab[TILE_M * PITCH];  // Of Q; later the scores, and then their weights.
shared vec4 key_slab[TILE_N * PITCH];  // Of K or V.

float maxima[PART_M];
float weight_sums[PART_M];
vec4 sums[VALUE_SLABS * PART_M];
#define SUMS(slab, i) sums[(slab) * PART_M + i]
vec4 scores[PART_M];  // Of this step; later their weights.

uint lane() { return gl_LocalInvocationID.x % LANES; }
uint own_row(uint i) { return gl_LocalInvocationID.x / LANES + i * ROWS_AT_ONCE; }
// The lanes read keys that are four apart, which this puts into different banks.
uint key_start(uint key) { return (key % 4 * LANES + key / 4) * PITCH; }

float weight_below(float distance) { return UNFUSED != 0 ? decay(distance) : exp(-distance); }

vec4 times(vec4 values, float factor) {
  precise vec4 products = values * factor;
  return products;
}

void stage_keys(Lines lines, uint step, uint slab) {
  uint key = gl_LocalInvocationID.x / 4, in_slab = gl_LocalInvocationID.x % 4;
  // Beyond the last key lies poison, so that one is read again.
  uint line = min(key, args.keys - 1 - step * TILE_N) * LINES_A_KEY, octet = 4 * slab + in_slab;
  Octet fetched = fetch_octet(lines, line, octet);
  key_slab[key_start(key) + 2 * in_slab] = decode_quad(lines, octet, fetched, 0);
  key_slab[key_start(key) + 2 * in_slab + 1] = decode_quad(lines, octet, fetched, 1);
}

void stage_queries(uint slab) {
  [[unroll]] for (uint first = 0; first < TILE_M; first += THREADS / 4) {
    uint row = first + gl_LocalInvocationID.x / 4, in_slab = gl_LocalInvocationID.x % 4;
    if (row >= TILE_M) continue;
    Lines line = query_line(row_at(row));
    uint octet = 4 * slab + in_slab;
    Octet fetched = fetch_octet(line, 0, octet);
    row_slab[row * PITCH + 2 * in_slab] = decode_quad(line, octet, fetched, 0);
    row_slab[row * PITCH + 2 * in_slab + 1] = decode_quad(line, octet, fetched, 1);
  }
}

void add_products() {
  for (uint quad = 0; quad < LANES; ++quad) {
    [[unroll]] for (uint j = 0; j < 4; ++j) {
      vec4 k = key_slab[key_start(4 * lane() + j) + quad];
      [[unroll]] for (uint i = 0; i < PART_M; ++i) {
        vec4 q = row_slab[own_row(i) * PITCH + quad];
        [[unroll]] for (uint e = 0; e < 4; ++e) scores[i][j] = accumulate(scores[i][j], q[e], k[e]);
      }
    }
  }
}

float score_of(float product, uint row, uint key) {
  float score = mul(product, args.scale);
  if (HAS_CAP != 0) score = mul(args.cap, smooth_activation(TANH, mul(score, args.inverse_cap)));
  if (HAS_MASK != 0) {
    float added = mask_value(row / GROUP, min(key, args.keys - 1));
    score = added == MINUS_INFINITY ? added : add(score, mul(slope_of(row), added));
  }
  uvec2 seen = keys_seen_by(row);
  return key - seen.x < seen.y - seen.x ? score : MINUS_INFINITY;
}

void find_scores(uint step) {
  [[unroll]] for (uint i = 0; i < PART_M; ++i) scores[i] = vec4(0);
  [[dont_unroll]] for (uint slab = 0; slab < HEAD_SLABS; ++slab) {
    barrier();
    stage_keys(key_lines(step * TILE_N), step, slab);
    stage_queries(slab);
    barrier();
    if (own_row(0) < tile.rows) add_products();
  }
  [[unroll]] for (uint i = 0; i < PART_M; ++i) {
    [[unroll]] for (uint j = 0; j < 4; ++j) {
      scores[i][j] = score_of(scores[i][j], row_at(own_row(i)), step * TILE_N + 4 * lane() + j);
    }
  }
}

void share_with_row() {
  barrier();
  [[unroll]] for (uint i = 0; i < PART_M; ++i) row_slab[own_row(i) * PITCH + lane()] = scores[i];
  barrier();
}

// From the scores in shared memory.
void raise_maximum(uint i) {
  float maximum = maxima[i];
  [[unroll]] for (uint quad = 0; quad < LANES; ++quad) {
    vec4 others = row_slab[own_row(i) * PITCH + quad];
    [[unroll]] for (uint j = 0; j < 4; ++j) maximum = others[j] > maximum ? others[j] : maximum;
  }
  if (maximum == maxima[i]) return;
  float factor = weight_below(add(maximum, -maxima[i]));
  maxima[i] = maximum;
  weight_sums[i] = mul(weight_sums[i], factor);
  [[unroll]] for (uint slab = 0; slab < VALUE_SLABS; ++slab) {
    SUMS(slab, i) = times(SUMS(slab, i), factor);
  }
}

void share_weights() {
  share_with_row();
  [[unroll]] for (uint i = 0; i < PART_M; ++i) {
    raise_maximum(i);
    [[unroll]] for (uint j = 0; j < 4; ++j) {
      float score = scores[i][j];
      scores[i][j] = score == MINUS_INFINITY ? HIDDEN : weight_below(add(maxima[i], -score));
    }
  }
  share_with_row();
}

void add_weighted_values(bool counts_weights) {
  for (uint quad = 0; quad < LANES; ++quad) {
    [[unroll]] for (uint j = 0; j < 4; ++j) {
      vec4 v = key_slab[key_start(4 * quad + j) + lane()];
      [[unroll]] for (uint i = 0; i < PART_M; ++i) {
        float weight = row_slab[own_row(i) * PITCH + quad][j];
        if (weight == HIDDEN) continue;
        if (counts_weights) weight_sums[i] = add(weight_sums[i], weight);
        [[unroll]] for (uint e = 0; e < 4; ++e) sums[i][e] = accumulate(sums[i][e], weight, v[e]);
      }
    }
  }
}

// Drivers do not unroll a loop that holds a barrier. So the slabs of sums take turns in the first
// place, which keeps them in registers.
void add_values(uint step) {
  [[dont_unroll]] for (uint slab = 0; slab < VALUE_SLABS; ++slab) {
    if (slab != 0) barrier();
    stage_keys(value_lines(step * TILE_N), step, slab);
    barrier();
    if (own_row(0) < tile.rows) add_weighted_values(slab == 0);
    [[unroll]] for (uint i = 0; i < PART_M; ++i) {
      vec4 done = sums[i];
      [[unroll]] for (uint next = 1; next < VALUE_SLABS; ++next) SUMS(next - 1, i) = SUMS(next, i);
      SUMS(VALUE_SLABS - 1, i) = done;
    }
  }
}

void start_row(uint i) {
  uint row = row_at(own_row(i));
  maxima[i] = sink_of(row);
  weight_sums[i] = maxima[i] == MINUS_INFINITY ? 0.0 : weight_below(add(maxima[i], -maxima[i]));
  [[unroll]] for (uint slab = 0; slab < VALUE_SLABS; ++slab) SUMS(slab, i) = vec4(0);
  if (args.steps_done == 0) return;
  Chunks partial = partial_row(tile.kv_head, row, tile.slice);
  [[unroll]] for (uint slab = 0; slab < VALUE_SLABS; ++slab) {
    SUMS(slab, i) = uintBitsToFloat(partial.at[min(slab * LANES + lane(), VALUE_QUADS)]);
  }
  maxima[i] = uintBitsToFloat(partial.at[VALUE_QUADS].x);
  weight_sums[i] = uintBitsToFloat(partial.at[VALUE_QUADS].y);
}

void store_row(uint i) {
  uint row = row_at(own_row(i));
  bool is_final = SLICED == 0 ? args.is_last_round != 0 : false;
  Chunks partial = partial_row(tile.kv_head, row, tile.slice);
  float factor = normaliser(weight_sums[i]);
  [[unroll]] for (uint slab = 0; slab < VALUE_SLABS; ++slab) {
    uint quad = slab * LANES + lane();
    if (quad >= VALUE_QUADS) continue;
    if (is_final) store_outputs(tile.kv_head, row, quad, times(SUMS(slab, i), factor));
    else partial.at[quad] = floatBitsToUint(SUMS(slab, i));
  }
  if (all(bvec2(!is_final, lane() == 0))) {
    partial.at[VALUE_QUADS] = floatBitsToUint(vec4(maxima[i], weight_sums[i], 0, 0));
  }
}

void main() {
  locate_tile();
  uint first_step = tile.first_step + args.steps_done;
  tile.end_step = min(tile.end_step, first_step + args.round_steps);
  [[unroll]] for (uint i = 0; i < PART_M; ++i) start_row(i);
  [[dont_unroll]] for (uint step = next_shown(first_step); step < tile.end_step;
                       step = next_shown(step + 1)) {
    find_scores(step);
    share_weights();
    add_values(step);
  }
  // Other threads have read the partial row that this one may overwrite.
  groupMemoryBarrier();
  barrier();
  [[unroll]] for (uint i = 0; i < PART_M; ++i) {
    if (own_row(i) < tile.rows) store_row(i);
  }
}
