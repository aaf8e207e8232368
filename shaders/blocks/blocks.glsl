// The loader of a view whose rows are blocks of quantised weights. A run is fetched, later unpacked
// into codes, and then gives its weights four at a time: each the very f32 that ggml gives.
#include "blocks/run.glsl"
#include "blocks/small_blocks.glsl"
#include "blocks/super_blocks.glsl"

const uint RUNS_A_BLOCK = BLOCK_WEIGHTS / RUN_WEIGHTS;

// All its weights are zero.
Run empty_run() {
  Run run;
  [[unroll]] for (uint i = 0; i < run.words.length(); ++i) run.words[i] = 0;
  run.skew = 0;
  return run;
}

Run fetch_run(View view, uint row, uint number) {
  uint start = min(row, view.rows - 1) * view.ld + number / RUNS_A_BLOCK * BLOCK_BYTES;
  BlockStart block = BlockStart(word_around(view.address), start + view.address.x % 4);
  uint part = number % RUNS_A_BLOCK;
  Run run = empty_run();
  run.skew = block.byte % 4;
  if (BLOCK_TYPE == Q2_K) fetch_q2_k(run, block, part);
  else if (BLOCK_TYPE == Q3_K) fetch_q3_k(run, block, part);
  else if (BLOCK_TYPE == Q4_K) fetch_q4_k(run, block, part);
  else if (BLOCK_TYPE == Q5_K) fetch_q5_k(run, block, part);
  else if (BLOCK_TYPE == Q6_K) fetch_q6_k(run, block, part);
  else fetch_small_block(run, block);
  return run;
}

Run fetch_run_or_zeros(View view, uint row, uint number) {
  Run run = empty_run();
  if (within_k(view, number * RUN_WEIGHTS)) run = fetch_run(view, row, number);
  return run;
}

Codes unpack_run(Run run, uint number) {
  uint part = number % RUNS_A_BLOCK;
  Codes codes;
  codes.bias = 0.0;
  codes.minimums = vec4(0);
  codes.has_minimums = false;
  if (BLOCK_TYPE == Q4_0 || BLOCK_TYPE == IQ4_NL) unpack_q4_0(codes, run);
  else if (BLOCK_TYPE == Q4_1) unpack_q4_1(codes, run);
  else if (BLOCK_TYPE == Q5_0) unpack_q5_0(codes, run);
  else if (BLOCK_TYPE == Q5_1) unpack_q5_1(codes, run);
  else if (BLOCK_TYPE == Q8_0) unpack_q8_0(codes, run);
  else if (BLOCK_TYPE == Q2_K) unpack_q2_k(codes, run, part);
  else if (BLOCK_TYPE == Q3_K) unpack_q3_k(codes, run, part);
  else if (BLOCK_TYPE == Q4_K) unpack_q4_k(codes, run, part);
  else if (BLOCK_TYPE == Q5_K) unpack_q5_k(codes, run, part);
  else if (BLOCK_TYPE == Q6_K) unpack_q6_k(codes, run, part);
  else unpack_mxfp4(codes, run);
  return codes;
}

// The codes of iq4_nl stand for these levels, which are kept where a lookup is fast.
const float IQ4_LEVELS[16] =
    float[](-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113);
shared float iq4_levels[BLOCK_TYPE == IQ4_NL ? 16 : 1];

// All threads of the workgroup call this first.
void prepare_decoding() {
  if (BLOCK_TYPE != IQ4_NL) return;
  [[unroll]] for (uint i = 0; i < iq4_levels.length(); ++i) {
    if (gl_LocalInvocationID.x == 0) iq4_levels[i] = IQ4_LEVELS[i];
  }
  barrier();
}

// Converting an integer is slow, so a code goes into the mantissa of a power of two whose last
// place there is 1. Coming from the arguments, that power stays in a register, and one instruction
// both masks the code and joins the two.
vec4 codes_less_bias(uint quad, float bias) {
  const vec2 POWERS = vec2(1 << 23, 1 << 15);
  uvec2 powers = floatBitsToUint(POWERS) | floatBitsToUint(args.zero);
  uvec4 masked = uvec4(quad, quad, quad >> 16, quad >> 16) & uvec2(0xffu, 0xff00u).xyxy;
  precise vec4 values = uintBitsToFloat(masked | powers.xyxy) - (POWERS.xyxy + bias);
  return values;
}

// An e2m1 code is 2^14 times the f16 with the same sign, exponent and first bit. The first word
// has those of codes 0 and 2, and the second those of 1 and 3.
uvec2 e2m1_halves(uint quad) {
  uint high_bytes = (quad & 0x07070707u) << 1 | (quad & 0x08080808u) << 4;
  return uvec2(high_bytes << 8, high_bytes) & 0xff00ff00u;
}

vec4 doubled_e2m1(uint quad) {
  precise vec4 values = 32768.0 * widen_quad(F16, e2m1_halves(quad).xyxy).xzyw;
  return values;
}

vec4 levels_of(uint quad) {
  uvec4 at = (uvec4(quad) >> uvec4(0, 8, 16, 24)) & 15u;
  return vec4(iq4_levels[at.x], iq4_levels[at.y], iq4_levels[at.z], iq4_levels[at.w]);
}

// The product is exact, so it makes no difference whether the minimum is fused with it.
vec4 weights_of(Codes codes, uint quad) {
  vec4 values = BLOCK_TYPE == MXFP4    ? doubled_e2m1(codes.quads[quad])
                : BLOCK_TYPE == IQ4_NL ? levels_of(codes.quads[quad])
                                       : codes_less_bias(codes.quads[quad], codes.bias);
  vec4 scale = vec4(codes.scales[quad / 2]);
  precise vec4 weights =
      codes.has_minimums ? fma(values, scale, vec4(codes.minimums[quad / 2])) : values * scale;
  return weights;
}
