// The loader of a view whose rows are blocks of quantised weights. A run is fetched, later unpacked
// into codes, and then gives its weights four at a time: each the very f32 that ggml gives.
#include "blocks/run.glsl"
#include "blocks/code_book.glsl"
#include "blocks/small_blocks.glsl"
#include "blocks/super_blocks.glsl"
#include "blocks/grid_blocks.glsl"
#include "blocks/low_bit_blocks.glsl"

const uint RUNS_A_BLOCK = BLOCK_WEIGHTS / RUN_WEIGHTS;

// All its weights are zero.
Run empty_run() {
  Run run;
  [[unroll]] for (uint i = 0; i < run.words.length(); ++i) run.words[i] = 0;
  run.skew = 0;
  return run;
}

// Of the blocks that follow each other from `first` on.
Run load_run_of(BlockStart first, uint number) {
  BlockStart block = first;
  block.byte += number / RUNS_A_BLOCK * BLOCK_BYTES;
  uint part = number % RUNS_A_BLOCK;
  Run run = empty_run();
  run.skew = BLOCK_BYTES % 4 == 0 ? 0 : block.byte % 4;
  if (BLOCK_TYPE == Q2_K) fetch_q2_k(run, block, part);
  else if (BLOCK_TYPE == Q3_K) fetch_q3_k(run, block, part);
  else if (BLOCK_TYPE == Q4_K) fetch_q4_k(run, block, part);
  else if (BLOCK_TYPE == Q5_K) fetch_q5_k(run, block, part);
  else if (BLOCK_TYPE == Q6_K) fetch_q6_k(run, block, part);
  else if (BLOCK_TYPE == IQ4_XS) fetch_iq4_xs(run, block, part);
  else if (BLOCK_TYPE == IQ3_S) fetch_iq3_s(run, block, part);
  else if (BLOCK_TYPE == IQ3_XXS) fetch_iq3_xxs(run, block, part);
  else if (BLOCK_TYPE == IQ2_S) fetch_iq2_s(run, block, part);
  else if (BLOCK_TYPE == IQ2_XS) fetch_iq2_xs(run, block, part);
  else if (BLOCK_TYPE == IQ2_XXS) fetch_iq2_xxs(run, block, part);
  else if (BLOCK_TYPE == IQ1_S) fetch_iq1_s(run, block, part);
  else if (BLOCK_TYPE == IQ1_M) fetch_iq1_m(run, block, part);
  else if (BLOCK_TYPE == NVFP4) fetch_nvfp4(run, block, part);
  else if (BLOCK_TYPE == Q1_0) fetch_q1_0(run, block, part);
  else if (BLOCK_TYPE == Q2_0) fetch_q2_0(run, block, part);
  else if (BLOCK_TYPE == TQ1_0) fetch_tq1_0(run, block, part);
  else if (BLOCK_TYPE == TQ2_0) fetch_tq2_0(run, block, part);
  else fetch_small_block(run, block);
  return run;
}

Run fetch_run(View view, uint row, uint number) {
  uint start = min(row, view.rows - 1) * view.ld + view.address.x % 4;
  return load_run_of(BlockStart(word_around(view.address), start, false), number);
}

Run fetch_run_or_zeros(View view, uint row, uint number) {
  Run run = empty_run();
  if (within_k(view, number * RUN_WEIGHTS)) run = fetch_run(view, row, number);
  return run;
}

Codes unpack_run(Run run, uint number) {
  uint part = number % RUNS_A_BLOCK;
  Codes codes;
  codes.shifts = uvec4(0);
  codes.bias = 0.0;
  codes.minimums = vec4(0);
  codes.has_minimums = HAS_MINIMUMS != 0;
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
  else if (BLOCK_TYPE == IQ4_XS) unpack_iq4_xs(codes, run, part);
  else if (BLOCK_TYPE == IQ3_S) unpack_iq3_s(codes, run, part);
  else if (BLOCK_TYPE == IQ3_XXS) unpack_iq3_xxs(codes, run);
  else if (BLOCK_TYPE == IQ2_S) unpack_iq2_s(codes, run, part);
  else if (BLOCK_TYPE == IQ2_XS) unpack_iq2_xs(codes, run, part);
  else if (BLOCK_TYPE == IQ2_XXS) unpack_iq2_xxs(codes, run);
  else if (BLOCK_TYPE == IQ1_S) unpack_iq1_s(codes, run, part);
  else if (BLOCK_TYPE == IQ1_M) unpack_iq1_m(codes, run, part);
  else if (BLOCK_TYPE == NVFP4) unpack_nvfp4(codes, run, part);
  else if (BLOCK_TYPE == Q1_0) unpack_q1_0(codes, run);
  else if (BLOCK_TYPE == Q2_0) unpack_q2_0(codes, run);
  else if (BLOCK_TYPE == TQ1_0) unpack_tq1_0(codes, run, part);
  else if (BLOCK_TYPE == TQ2_0) unpack_tq2_0(codes, run);
  else unpack_mxfp4(codes, run);
  return codes;
}

// Converting an integer is slow, so a code goes into the mantissa of a power of two whose last
// place there is 1. Coming from the arguments, that power stays in a register, and one instruction
// both masks the code and joins the two.
vec4 codes_less_bias(Codes codes, uint quad) {
  uint word = codes.quads[quad];
  vec2 powers = vec2(uvec2(1 << 23, 1 << 15) >> codes.shifts[quad / 2]);
  uvec2 power_bits = floatBitsToUint(powers) | floatBitsToUint(args.zero);
  uvec2 masks = code_mask(codes, quad) * uvec2(1, 1 << 8);
  uvec4 masked = uvec4(word, word, word >> 16, word >> 16) & masks.xyxy;
  precise vec4 values = uintBitsToFloat(masked | power_bits.xyxy) - (powers.xyxy + codes.bias);
  return values;
}

// An e2m1 code is 2^14 times the f16 with the same sign, exponent and first bit. The first word
// has those of codes 0 and 2, and the second those of 1 and 3.
uvec2 e2m1_halves(Codes codes, uint quad) {
  uint word = codes.quads[quad];
  uint high_bytes = codes.shifts[quad / 2] == 0 ? joined_bytes(word << 1, 0, 4, word, 0)
                                                : joined_bytes(word, 3, 4, word, 4);
  return uvec2(high_bytes << 8, high_bytes) & 0x8e008e00u;
}

// The codes of a quad, each alone in its byte.
uint plain_codes(Codes codes, uint quad) {
  return bits_of_bytes(codes.quads[quad], codes.shifts[quad / 2], codes.bits);
}

uvec4 looked_up(Codes codes, uint quad) {
  uint at = plain_codes(codes, quad);
  return uvec4(code_book[byte_of(at, 0)], code_book[byte_of(at, 1)], code_book[byte_of(at, 2)],
               code_book[byte_of(at, 3)]);
}

// The small whole numbers that the scale multiplies.
vec4 levels_of(Codes codes, uint quad) {
  if (LINEAR_CODES != 0) return codes_less_bias(codes, quad);
  if (E2M1_CODES == 0) return uintBitsToFloat(looked_up(codes, quad));
  precise vec4 doubled = 32768.0 * widen_quad(F16, e2m1_halves(codes, quad).xyxy).xzyw;
  return doubled;
}

// The product is exact, so it makes no difference whether the minimum is fused with it.
vec4 weights_of(Codes codes, uint quad) {
  vec4 levels = levels_of(codes, quad);
  vec4 scale = vec4(codes.scales[quad / 2]);
  precise vec4 weights =
      codes.has_minimums ? fma(levels, scale, vec4(codes.minimums[quad / 2])) : levels * scale;
  return weights;
}
