#version 460
#extension GL_GOOGLE_include_directive : require
// Finds, once for all heads, where a mask hides everything and where it adds nothing. A workgroup
// looks at the queries of one tile of rows, and one stretch of keys.
#include "common/prelude.glsl"
#include "attention/rows.glsl"

const uint LANES = 32;
const uint QUERIES_AT_ONCE = THREADS / LANES;
const uint LOADS_AT_ONCE = 4;

shared uint tile_facts;

void main() {
  uint thread = gl_LocalInvocationID.x;
  if (thread == 0) tile_facts = 0;
  barrier();

  uint first_row = workgroup_number() / survey_stretches() * TILE_M;
  uint last_query = (min(first_row + TILE_M, rows_of_a_kv_head()) - 1) / GROUP;
  uint stretch = TILE_N << args.survey_shift;
  uint first_key = workgroup_number() % survey_stretches() * stretch;
  uint end_key = min(first_key + stretch, args.keys);
  uint facts = 0;
  for (uint query = first_row / GROUP + thread / LANES; query <= last_query;
       query += LOADS_AT_ONCE * QUERIES_AT_ONCE) {
    for (uint key = first_key + thread % LANES; key < end_key; key += LANES) {
      [[unroll]] for (uint i = 0; i < LOADS_AT_ONCE; ++i) {
        uint bits = floatBitsToUint(mask_value(min(query + i * QUERIES_AT_ONCE, last_query), key));
        if (bits != floatBitsToUint(MINUS_INFINITY)) facts |= MASK_SHOWS_KEYS;
        if (bits << 1 != 0) facts |= MASK_ADDS;
      }
    }
  }
  if (facts != 0) atomicOr(tile_facts, facts);
  barrier();
  if (thread == 0) Words(args.mask_survey).at[workgroup_number()] = tile_facts;
}
