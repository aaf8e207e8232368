// Weights for matrix units: each is rounded once, to A's type.
#include "blocks/blocks.glsl"

// Where a weight is a code times an f16, one f16 product rounds it, two weights at a time.
bool in_halves() {
  const uint TYPES = 1 << Q4_0 | 1 << Q5_0 | 1 << Q8_0 | 1 << MXFP4;
  return A_TYPE == F16 ? (TYPES >> BLOCK_TYPE & EXACT_F16) != 0 : false;
}

// Of four 16-bit elements, swaps the middle two.
uvec2 crossed(uvec2 words) {
  return uvec2(words.x & 0xffffu | words.y << 16, words.x >> 16 | words.y & 0xffff0000u);
}

// Two codes, in the low bytes of the word's halves, become the last places of 1024.
uint scaled_pair(uint codes, float bias, float scale) {
  uint powers = 0x64006400u | floatBitsToUint(args.zero);
  precise f16vec2 values = unpackFloat2x16(codes & 0x00ff00ffu | powers) - float16_t(1024.0 + bias);
  precise f16vec2 weights = values * float16_t(scale);
  return packFloat2x16(weights);
}

// The scale may be beyond an f16, so it comes as two factors, of which only the second rounds.
uint scaled_e2m1_pair(uint halves, float scale) {
  const float MOST = 32768.0;
  float factor = scale * MOST;
  precise f16vec2 exact = unpackFloat2x16(halves) * float16_t(clamp(factor, 1.0, MOST));
  precise f16vec2 weights = exact * float16_t(factor < 1.0 ? factor : max(scale, 1.0));
  return packFloat2x16(weights);
}

uint narrow_weights(vec2 weights) {
#ifdef ELEMENT_F16
  if (DEVICE_NARROWS != 0) return packFloat2x16(f16vec2(weights));
#endif
  return narrow_pair(A_TYPE, weights);
}

// Four weights in two words. With in_halves() they come crossed.
uvec2 narrow_quad(Codes codes, uint quad) {
  uint word = codes.quads[quad];
  float scale = codes.scales[quad / 2];
  if (!in_halves()) {
    vec4 weights = weights_of(codes, quad);
    return uvec2(narrow_weights(weights.xy), narrow_weights(weights.zw));
  }
  if (BLOCK_TYPE == MXFP4) {
    uvec2 halves = e2m1_halves(word);
    return uvec2(scaled_e2m1_pair(halves.x, scale), scaled_e2m1_pair(halves.y, scale));
  }
  return uvec2(scaled_pair(word, codes.bias, scale), scaled_pair(word >> 8, codes.bias, scale));
}
