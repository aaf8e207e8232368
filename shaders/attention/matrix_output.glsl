// The end of matrix.comp: joins the subgroups that shared a row's keys, and stores whole quads.

// By subgroup and row: first the sum of the weights, and then the factor of the weighted sums.
shared uint row_factors[SUBGROUPS * PART_M];

// Where the subgroups' rows follow each other, in the order of locate_part().
uint place_among_parts(uint row, uint key_part, uint value_part) {
  return (value_part * KEY_PARTS + key_part) * TILE_M + row;
}

float row_factor(uint row, uint key_part) {
  return uintBitsToFloat(row_factors[place_among_parts(row, key_part, 0)]);
}

void share_weight_sums(bool in_place) {
  FragmentSums places = element_places();
  [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
    EACH_RUN(e) {
      uint at = gl_SubgroupID * PART_M + i * FRAGMENT_M + row_of(places[e]);
      // Several lanes have each row, all with the same sum.
      atomicExchange(row_factors[at], floatBitsToUint(weight_sums[i][e]));
    }
  }
}

// The subgroups that share V's columns have the same weights, so the first stands for all.
void find_factors(uint row) {
  float sink = sink_of(row_at(row)) * (IN_BASE_2 ? LOG2_E : 1.0);
  float maximum = HAS_SINKS != 0 ? max(sink, LOWEST) : LOWEST;
  [[unroll]] for (uint part = 0; part < KEY_PARTS; ++part) {
    maximum = max(maximum, row_maximum(place_among_parts(row, part, 0)));
  }
  float weight_sum = HAS_SINKS != 0 ? power_of(add(sink, -maximum)) : 0.0;
  float factors[KEY_PARTS];
  [[unroll]] for (uint part = 0; part < KEY_PARTS; ++part) {
    factors[part] = power_of(row_maximum(place_among_parts(row, part, 0)) - maximum);
    weight_sum += factors[part] * row_factor(row, part);
  }
  [[unroll]] for (uint part = 0; part < KEY_PARTS; ++part) {
    row_factors[place_among_parts(row, part, 0)] =
        floatBitsToUint(factors[part] * (SLICED != 0 ? 1.0 : normaliser(weight_sum)));
  }
  if (SLICED == 0) return;
  partial_row(tile.kv_head, row_at(row), tile.slice).at[VALUE_QUADS] =
      floatBitsToUint(vec4(maximum, weight_sum, 0, 0));
}

// The sums leave through the staging memory, as many fragments of a row at a time as fit.
const uint FITTING_SUM_FRAGMENTS = (STAGED_CHUNKS / (SUBGROUPS * PART_M) - 1) * 4 / FRAGMENT_N;
const uint OUTPUT_ROUNDS = (VALUE_FRAGMENTS + FITTING_SUM_FRAGMENTS - 1) / FITTING_SUM_FRAGMENTS;
const uint ROUND_FRAGMENTS = (VALUE_FRAGMENTS + OUTPUT_ROUNDS - 1) / OUTPUT_ROUNDS;
const uint ROUND_QUADS = ROUND_FRAGMENTS * FRAGMENT_N / 4;
const uint PART_QUADS = VALUE_FRAGMENTS * FRAGMENT_N / 4;
const uint SUMS_PITCH = ROUND_QUADS + 1;

void stage_sums(uint round) {
  [[unroll]] for (uint j = 0; j < VALUE_FRAGMENTS; ++j) {
    if (j / ROUND_FRAGMENTS != round) continue;
    [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) {
      uint start = (gl_SubgroupID * PART_M + i * FRAGMENT_M) * SUMS_PITCH;
      coopMatStore(SUMS(i, j), staged, start + j % ROUND_FRAGMENTS * FRAGMENT_N / 4, SUMS_PITCH,
                   ROW_MAJOR);
    }
  }
}

void store_staged_sums(uint round) {
  for (uint item = gl_LocalInvocationID.x; item < tile.rows * VALUE_PARTS * ROUND_QUADS;
       item += THREADS) {
    uint in_round = item % ROUND_QUADS, in_part = round * ROUND_QUADS + in_round;
    uint value_part = item / ROUND_QUADS % VALUE_PARTS, row = item / ROUND_QUADS / VALUE_PARTS;
    uint quad = value_part * PART_QUADS + in_part;
    if (any(bvec2(in_part >= PART_QUADS, quad >= VALUE_QUADS))) continue;
    vec4 total = vec4(0);
    [[unroll]] for (uint part = 0; part < KEY_PARTS; ++part) {
      uvec4 share = staged[place_among_parts(row, part, value_part) * SUMS_PITCH + in_round];
      total += uintBitsToFloat(share) * row_factor(row, part);
    }
    if (SLICED == 0) store_outputs(tile.kv_head, row_at(row), quad, total);
    else partial_row(tile.kv_head, row_at(row), tile.slice).at[quad] = floatBitsToUint(total);
  }
}

void store_tile() {
  [[dont_unroll]] for (uint round = 0; round < OUTPUT_ROUNDS; ++round) {
    barrier();
    stage_sums(round);
    if (round == 0) {
      for (uint row = gl_LocalInvocationID.x; row < tile.rows; row += THREADS) find_factors(row);
    }
    barrier();
    store_staged_sums(round);
  }
}
