#version 460
#extension GL_GOOGLE_include_directive : require
// Writes the rows of A as TARGET_TYPE, padded with zeros to target_ld. They keep their places, so
// this needs no routing, and runs beside group.comp. A thread has one octet of four runs.
#include "common/prelude.glsl"
#include "packing/source.glsl"
#include "loaders/only_matrices.glsl"
#include "blocks/run.glsl"
#include "blocks/halves.glsl"
#include "experts/convert.inc"
#include "experts/lane_order.glsl"

void main() {
  matrix_number = 0;
  uint number = workgroup_number() * THREADS + gl_LocalInvocationID.x;
  uint threads_a_row = args.target_ld / RUN_WEIGHTS;
  uint row = number / threads_a_row, place = number % threads_a_row;
  if (row >= args.rows) return;
  uint start = place / 4 * STRETCH, octet = place % 4;

  uvec4 chunks[LANES_A_ROW];
  uvec2 quads[2][LANES_A_ROW];
  [[unroll]] for (uint lane = 0; lane < LANES_A_ROW; ++lane) {
    uint k = start + (IN_LANE_ORDER != 0 ? octet_k(lane, octet) : 32 * octet + 8 * lane);
    vec4 low, high;
    load_matrix_octet(source(), locate_matrix_row(source(), row), k, low, high);
    chunks[lane] = narrow_octet(TARGET_TYPE, low, high);
    quads[0][lane] = chunks[lane].xy;
    quads[1][lane] = chunks[lane].zw;
  }
  if (IN_LANE_ORDER != 0) {
    in_lane_order(TARGET_TYPE, quads[0], chunks[0], chunks[1]);
    in_lane_order(TARGET_TYPE, quads[1], chunks[2], chunks[3]);
  }
  [[unroll]] for (uint i = 0; i < 4; ++i) Chunks(target()).at[4 * number + i] = chunks[i];
}
