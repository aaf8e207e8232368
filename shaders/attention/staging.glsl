// The shared memory of matrix.comp, and the way of Q, K and V into it. Each is held as lines of
// 16-bit elements, padded with zeros to whole fragments. An odd pitch keeps the lines of a fragment
// in different banks.

const uint K_OCTETS = HEAD_FRAGMENTS * FRAGMENT_K / 8;
const uint V_OCTETS = VALUE_PARTS * VALUE_FRAGMENTS * FRAGMENT_N / 8;
const uint K_PITCH = K_OCTETS | 1;
const uint V_PITCH = V_OCTETS | 1;
const bool V_OVERLAPS_K = V_START < TILE_N * K_PITCH;
const uint STAGED_Q_OCTETS = STAGED_HEAD_FRAGMENTS * FRAGMENT_K / 8;
const uint STAGED_Q_PITCH = STAGED_Q_OCTETS != 0 ? STAGED_Q_OCTETS | 1 : 0;
const uint STAGED_CHUNKS = STEP_CHUNKS + TILE_M * STAGED_Q_PITCH;

shared uvec4 staged[STAGED_CHUNKS];

const uint K_TURNS = (TILE_N * K_OCTETS + THREADS - 1) / THREADS;
const uint V_TURNS = (TILE_N * V_OCTETS + THREADS - 1) / THREADS;
Octet fetched_keys[K_TURNS];
Octet fetched_values[V_TURNS];

uint narrow_elements(vec2 values) {
#ifdef ELEMENT_F16
  if (DEVICE_NARROWS != 0) return packFloat2x16(f16vec2(values));
#endif
  return narrow_pair(ELEMENT_TYPE, values);
}

#ifdef ELEMENT_F16
// Two weights at a time, each rounded once. The levels become the last places of 1024.
uvec4 decode_in_halves(uint type, Octet fetched, uint octet) {
  f16vec2 scale = unpack_word(fetched.high.x).xx;
  uvec4 chunk;
  [[unroll]] for (uint pair = 0; pair < 4; ++pair) {
    precise f16vec2 levels = unpack_word(level_pair(type, fetched, octet, pair) ^ 0x64006400u) -
                             float16_t(1024.0 + level_bias(type));
    chunk[pair] = pack_word(levels * scale);
  }
  return chunk;
}
#endif

uvec4 as_chunk(Lines lines, uint octet, Octet fetched) {
  if (lines.type == ELEMENT_TYPE ? lines.elements % 8 == 0 : false) return fetched.low;
#ifdef ELEMENT_F16
  if (all(bvec4(has_blocks(lines), !has_minimum(lines.type), lines.type != MXFP4,
                EXACT_F16 != 0))) {
    return decode_in_halves(lines.type, fetched, octet);
  }
#endif
  vec4 low = decode_quad(lines, octet, fetched, 0), high = decode_quad(lines, octet, fetched, 1);
  return uvec4(narrow_elements(low.xy), narrow_elements(low.zw), narrow_elements(high.xy),
               narrow_elements(high.zw));
}

// Which line, and which of its octets, a thread has in one turn.
uvec2 dealt(uint octets_a_line, uint turn) {
  uint thread = gl_LocalInvocationID.x % THREADS;
  if (THREADS % octets_a_line == 0) {
    return uvec2(thread / octets_a_line + turn * (THREADS / octets_a_line), thread % octets_a_line);
  }
  return uvec2((thread + turn * THREADS) / octets_a_line,
               (thread + turn * THREADS) % octets_a_line);
}

// Beyond the last key lies poison. So the last step starts early, and hides the keys that it
// repeats.
uint first_key_of(uint step) {
  return HAS_FEW_KEYS != 0 ? 0 : min(step * TILE_N, args.keys - TILE_N);
}

uint line_in_step(uint key, uint octets_a_line) {
  if (HAS_FEW_KEYS != 0) return min(key, args.keys - 1) * LINES_A_KEY;
  return (TILE_N * octets_a_line % THREADS == 0 ? key : min(key, TILE_N - 1)) * LINES_A_KEY;
}

void fetch_keys(uint step) {
  Lines lines = key_lines(first_key_of(step));
  [[unroll]] for (uint turn = 0; turn < K_TURNS; ++turn) {
    uvec2 at = dealt(K_OCTETS, turn);
    fetched_keys[turn] = fetch_octet(lines, line_in_step(at.x, K_OCTETS), at.y);
  }
}

void fetch_values(uint step) {
  Lines lines = value_lines(first_key_of(step));
  [[unroll]] for (uint turn = 0; turn < V_TURNS; ++turn) {
    uvec2 at = dealt(V_OCTETS, turn);
    fetched_values[turn] = fetch_octet(lines, line_in_step(at.x, V_OCTETS), at.y);
  }
}

void stage_keys(uint step) {
  Lines lines = key_lines(first_key_of(step));
  [[unroll]] for (uint turn = 0; turn < K_TURNS; ++turn) {
    uvec2 at = dealt(K_OCTETS, turn);
    uvec4 chunk = as_chunk(lines, at.y, fetched_keys[turn]);
    if (8 * K_OCTETS != HEAD_DIM) chunk = 8 * at.y < HEAD_DIM ? chunk : uvec4(0);
    if (at.x < TILE_N) staged[at.x * K_PITCH + at.y] = chunk;
  }
}

// The padding of a line only gives columns that are never stored.
void stage_values(uint step) {
  Lines lines = value_lines(first_key_of(step));
  [[unroll]] for (uint turn = 0; turn < V_TURNS; ++turn) {
    uvec2 at = dealt(V_OCTETS, turn);
    uvec4 chunk = as_chunk(lines, at.y, fetched_values[turn]);
    if (at.x < TILE_N) staged[V_START + at.x * V_PITCH + at.y] = chunk;
  }
}

// So many octets of every row, into `staged` from `start` on.
void stage_queries(uint first_octet, uint octets, uint start) {
  [[unroll]] for (uint turn = 0; turn < divide_up(TILE_M * octets, THREADS); ++turn) {
    uvec2 at = dealt(octets, turn);
    Lines line = query_line(row_at(at.x));
    uint octet = first_octet + at.y;
    uvec4 chunk = as_chunk(line, octet, fetch_octet(line, 0, octet));
    if (at.x < TILE_M) {
      staged[start + at.x * (octets | 1) + at.y] = 8 * octet < HEAD_DIM ? chunk : uvec4(0);
    }
  }
}
