#version 460
#extension GL_GOOGLE_include_directive : require
// Writes block-quantised weights out as a dense matrix of TARGET_TYPE. A thread has one run.
#include "common/prelude.glsl"
#include "packing/source.glsl"
#include "blocks/blocks.glsl"

void main() {
  prepare_decoding();
  uvec2 block = locate_block(args.k);
  const uint RUNS = BLOCK_K / RUN_WEIGHTS;
  uint row = block.x + gl_LocalInvocationID.x / RUNS;
  uint run = block.y / RUN_WEIGHTS + gl_LocalInvocationID.x % RUNS;
  if (row >= args.rows || run * RUN_WEIGHTS >= args.k) return;
  Codes codes = unpack_run(fetch_run(source(), row, run), run);
  [[unroll]] for (uint octet = 0; octet < 4; ++octet) {
    store_octet(TARGET_TYPE, target(), row * args.target_ld + octet_k(run, octet),
                weights_of(codes, 2 * octet), weights_of(codes, 2 * octet + 1));
  }
}
