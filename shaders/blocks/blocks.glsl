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

// Of the blocks that follow each other from `first` on.
Run load_run_of(BlockStart first, uint number) {
  BlockStart block = first;
  block.byte += number / RUNS_A_BLOCK * BLOCK_BYTES;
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
shared float code_book[CODE_BOOK_WORDS != 0 ? CODE_BOOK_WORDS : 1];

// All threads of the workgroup call this first.
void prepare_decoding() {
  if (CODE_BOOK_WORDS == 0) return;
  [[unroll]] for (uint i = 0; i < code_book.length(); ++i) {
    if (gl_LocalInvocationID.x == 0) code_book[i] = IQ4_LEVELS[i];
  }
  barrier();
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

vec4 iq4_levels_of(Codes codes, uint quad) {
  uvec4 at = uvec4(codes.quads[quad]) >> (uvec4(0, 8, 16, 24) + codes.shifts[quad / 2]) & 15u;
  return vec4(code_book[at.x], code_book[at.y], code_book[at.z], code_book[at.w]);
}

// The small whole numbers that the scale multiplies.
vec4 levels_of(Codes codes, uint quad) {
  if (BLOCK_TYPE == IQ4_NL) return iq4_levels_of(codes, quad);
  if (BLOCK_TYPE != MXFP4) return codes_less_bias(codes, quad);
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
