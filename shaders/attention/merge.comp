#version 460
#extension GL_GOOGLE_include_directive : require
// Joins the slices of each row, whose weights are relative to maxima of their own. SLICE_LANES
// threads share four outputs, and then add up through shared memory.
#include "common/prelude.glsl"
#include "attention/rows.glsl"
#include "attention/merge.inc"

const uint QUADS_AT_ONCE = THREADS / SLICE_LANES;
const uint LOADS_AT_ONCE = 4;

struct Share {
  vec4 sums;
  float maximum, weight_sum;
};

shared vec4 lane_sums[THREADS];
shared vec2 lane_weights[THREADS];

const Share NOTHING = Share(vec4(0), LOWEST, 0.0);

float factor_of(Share share, float maximum) {
  return exp2((share.maximum - maximum) * (MAXIMA_IN_BASE_2 != 0 ? 1.0 : LOG2_E));
}

Share joined(Share first, Share second) {
  float maximum = max(first.maximum, second.maximum);
  vec2 factors = vec2(factor_of(first, maximum), factor_of(second, maximum));
  return Share(first.sums * factors.x + second.sums * factors.y, maximum,
               first.weight_sum * factors.x + second.weight_sum * factors.y);
}

Share own_slices(uint kv_head, uint row, uint quad, uint lane) {
  Share total = NOTHING;
  for (uint first = lane; first < args.slices; first += LOADS_AT_ONCE * SLICE_LANES) {
    Share shares[LOADS_AT_ONCE];
    [[unroll]] for (uint i = 0; i < LOADS_AT_ONCE; ++i) {
      Chunks partial = partial_row(kv_head, row, min(first + i * SLICE_LANES, args.slices - 1));
      vec4 weights = uintBitsToFloat(partial.at[VALUE_QUADS]);
      shares[i] = Share(uintBitsToFloat(partial.at[quad]), weights.x, weights.y);
    }
    [[unroll]] for (uint i = 0; i < LOADS_AT_ONCE; ++i) {
      Share more = joined(total, shares[i]);
      total = first + i * SLICE_LANES < args.slices ? more : total;
    }
  }
  return total;
}

void main() {
  uint thread = gl_LocalInvocationID.x, lane = thread / QUADS_AT_ONCE;
  uint all_quads = args.all_kv_heads * rows_of_a_kv_head() * VALUE_QUADS;
  uint wanted = workgroup_number() * QUADS_AT_ONCE + thread % QUADS_AT_ONCE;
  uint number = min(wanted, all_quads - 1), quad = number % VALUE_QUADS;
  uint kv_head = number / VALUE_QUADS / rows_of_a_kv_head();
  uint row = number / VALUE_QUADS % rows_of_a_kv_head();

  Share total = own_slices(kv_head, row, quad, lane);
  if (SLICE_LANES > 1) {
    lane_sums[thread] = total.sums;
    lane_weights[thread] = vec2(total.maximum, total.weight_sum);
    barrier();
    if (lane != 0) return;
    [[unroll]] for (uint other = 1; other < SLICE_LANES; ++other) {
      uint at = thread + other * QUADS_AT_ONCE;
      total = joined(total, Share(lane_sums[at], lane_weights[at].x, lane_weights[at].y));
    }
  }
  if (wanted < all_quads) {
    store_outputs(kv_head, row, quad, total.sums * normaliser(total.weight_sum));
  }
}
