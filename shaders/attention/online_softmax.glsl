// The online softmax on fragments. A row's weights are relative to a maximum that lags: it is
// raised only when a score is far above it. So most steps need no reduction along a row, and no
// rescaling.

// Without a mask, log2(e) goes into the scale. With one, the lowest f32 must not become -Inf.
const bool IN_BASE_2 = HAS_MASK == 0;
float power_of(float score) { return exp2(IN_BASE_2 ? score : score * LOG2_E); }
// Weights stay below 2^8 or e^8, well within an f16.
const float LAG = 8.0;

FragmentSums scores[ROW_FRAGMENTS * KEY_FRAGMENTS];
FragmentSums sums[ROW_FRAGMENTS * VALUE_FRAGMENTS];
#define SCORES(i, j) scores[(i) * KEY_FRAGMENTS + (j)]
#define SUMS(i, j) sums[(i) * VALUE_FRAGMENTS + (j)]
// In these two, the first element of every run has its row's value.
FragmentSums maxima[ROW_FRAGMENTS];
FragmentSums weight_sums[ROW_FRAGMENTS];

// Each subgroup's maxima once more, as integers in the order of the floats, for atomicMax().
shared int row_maxima[SUBGROUPS * PART_M];
int ordered(int bits) { return bits < 0 ? bits ^ 0x7fffffff : bits; }
float row_maximum(uint at) { return intBitsToFloat(ordered(row_maxima[at])); }

void clear_rows() {
  [[unroll]] for (uint first = 0; first < SUBGROUPS * PART_M; first += THREADS) {
    uint at = first + gl_LocalInvocationID.x;
    if (at < SUBGROUPS * PART_M) row_maxima[at] = ordered(floatBitsToInt(LOWEST));
  }
  [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
    maxima[i] = FragmentSums(LOWEST);
    weight_sums[i] = FragmentSums(0.0);
    [[unroll]] for (uint j = 0; j < VALUE_FRAGMENTS; ++j) SUMS(i, j) = FragmentSums(0.0);
  }
}

float capped(float product) {
  float unit = IN_BASE_2 ? LOG2_E : 1.0;
  if (HAS_CAP == 0) return mul(product, args.scale * unit);
  // tanh x = (1 - e) / (1 + e) cancels near 0, where its series does not.
  float x = product * (args.scale * args.inverse_cap), square = x * x;
  float e = exp2(abs(x) * (-2.0 * LOG2_E));
  float far = sign(x) * (1.0 - e) / (1.0 + e);
  float series = fma(fma(fma(2.18694885e-2, square, -5.39682540e-2), square, 1.33333333e-1), square,
                     -3.33333333e-1);
  return mul(abs(x) < 0.25 ? fma(series * square, x, x) : far, args.cap * unit);
}

// Of the tile's rows, for an element of fragment i.
uint own_row(FragmentSums places, uint i, uint e, bool in_place) {
  return row_at(part.row + i * FRAGMENT_M + row_of(places[run_start(e, in_place)]));
}

void add_mask(uint first_key, bool in_place) {
  FragmentSums places = element_places();
  [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
    EACH_ELEMENT(e) {
      uint row = own_row(places, i, e, in_place);
      float slope = slope_of(row);
      [[unroll]] for (uint j = 0; j < KEY_FRAGMENTS; ++j) {
        uint key = first_key + j * FRAGMENT_N + column_of(places[e]);
        float added = mask_value(row / GROUP, HAS_FEW_KEYS != 0 ? min(key, args.keys - 1) : key);
        SCORES(i, j)[e] = added == MINUS_INFINITY ? added : fma(slope, added, SCORES(i, j)[e]);
      }
    }
  }
}

void hide_unseen(uint first_key, uint first_new_key, bool in_place) {
  FragmentSums places = element_places();
  [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
    EACH_ELEMENT(e) {
      uvec2 seen = keys_seen_by(own_row(places, i, e, in_place));
      uint first = max(seen.x, first_new_key), count = max(seen.y, first) - first;
      uint offset = first_key + column_of(places[e]) - first;  // It wraps before the first.
      [[unroll]] for (uint j = 0; j < KEY_FRAGMENTS; ++j) {
        SCORES(i, j)[e] = offset + j * FRAGMENT_N < count ? SCORES(i, j)[e] : MINUS_INFINITY;
      }
    }
  }
}

// From the products of Q and K.
void finish_scores(uint step, bool in_place) {
  [[unroll]] for (uint at = 0; at < ROW_FRAGMENTS * KEY_FRAGMENTS; ++at) {
    EACH_ELEMENT(e) scores[at][e] = capped(scores[at][e]);
  }
  uint first_key = first_key_of(step) + part.key;
  if ((mask_facts(step) & MASK_ADDS) != 0) add_mask(first_key, in_place);
  if (!sees_whole_step(step)) hide_unseen(first_key, step * TILE_N, in_place);
}

// Of this lane's scores, in the first element of each run.
FragmentSums highest_scores(uint i, bool in_place) {
  FragmentSums highest = FragmentSums(MINUS_INFINITY);
  EACH_ELEMENT(e) {
    uint first = run_start(e, in_place);
    [[unroll]] for (uint j = 0; j < KEY_FRAGMENTS; ++j) {
      highest[first] = max(highest[first], SCORES(i, j)[e]);
    }
  }
  return highest;
}

#define EACH_RUN(e) EACH_ELEMENT(e) if (e == run_start(e, in_place))

bool maxima_lag_too_far(bool in_place) {
  float lead = 0.0;
  [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
    FragmentSums highest = highest_scores(i, in_place);
    EACH_RUN(e) lead = max(lead, highest[e] - maxima[i][e]);
  }
  return subgroupAny(lead > LAG);
}

void raise_maxima(bool in_place) {
  FragmentSums places = element_places();
  uint start = gl_SubgroupID * PART_M;
  [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
    FragmentSums highest = highest_scores(i, in_place);
    EACH_RUN(e) {
      atomicMax(row_maxima[start + i * FRAGMENT_M + row_of(places[e])],
                ordered(floatBitsToInt(highest[e])));
    }
  }
  // lavapipe takes a subgroup's barrier for the workgroup's, and not all subgroups come here.
  if (IN_LOCKSTEP != 0) subgroupMemoryBarrierShared();
  else subgroupBarrier();
  [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
    FragmentSums factors = FragmentSums(0.0);
    EACH_RUN(e) {
      float maximum = row_maximum(start + i * FRAGMENT_M + row_of(places[e]));
      factors[e] = power_of(maxima[i][e] - maximum);
      maxima[i][e] = maximum;
    }
    EACH_ELEMENT(e) factors[e] = factors[run_start(e, in_place)];
    weight_sums[i] = weight_sums[i] * factors;
    [[unroll]] for (uint j = 0; j < VALUE_FRAGMENTS; ++j) SUMS(i, j) = SUMS(i, j) * factors;
  }
}

FragmentSums weights_of(FragmentSums some_scores, uint i, bool in_place) {
  FragmentSums weights;
  EACH_ELEMENT(e) weights[e] = power_of(add(some_scores[e], -maxima[i][run_start(e, in_place)]));
  return weights;
}
