// Weights for matrix units: each is rounded once, to A's type.
#include "blocks/blocks.glsl"
#include "blocks/halves.glsl"

// Codes 0 and 2 of a quad, and codes 1 and 3, each in the low byte of a half.
uvec2 code_pairs(Codes codes, uint quad) {
  return uvec2(codes.quads[quad], codes.quads[quad] >> 8) & code_mask(codes, quad) * 0x10001u;
}

// The codes become the last places of a power of two.
f16vec2 level_pair(Codes codes, uint quad, uint pair) {
  uint shift = codes.shifts[quad / 2];
  float power = float(1024 >> shift);
  uint powers = 0x64006400u - shift * 0x04000400u | floatBitsToUint(args.zero);
  precise f16vec2 levels = unpackFloat2x16(pair | powers) - float16_t(power + codes.bias);
  return levels;
}

uint scaled_pair(Codes codes, uint quad, uint pair) {
  precise f16vec2 weights = level_pair(codes, quad, pair) * float16_t(codes.scales[quad / 2]);
  return packFloat2x16(weights);
}

// The levels of a quad as f16, which holds them exactly, with the middle two swapped.
uvec2 crossed_levels(Codes codes, uint quad) {
  if (LINEAR_CODES == 0) {
    f16vec4 levels = f16vec4(levels_of(codes, quad));
    return uvec2(packFloat2x16(levels.xz), packFloat2x16(levels.yw));
  }
  uvec2 pairs = code_pairs(codes, quad);
  return uvec2(packFloat2x16(level_pair(codes, quad, pairs.x)),
               packFloat2x16(level_pair(codes, quad, pairs.y)));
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

// A code, taken as the bits of a subnormal f16, widens to 2^-24 times its value. Both products are
// exact, so this is the weight itself, in fewer instructions than weights_of() takes.
vec4 weights_by_subnormals(Codes codes, uint quad) {
  uvec2 pairs = code_pairs(codes, quad);
  vec4 values = vec4(unpackHalf2x16(pairs.x), unpackHalf2x16(pairs.y)).xzyw;
  float scale = codes.scales[quad / 2];
  float offset = codes.has_minimums ? codes.minimums[quad / 2] : -codes.bias * scale;
  precise vec4 weights = fma(values, vec4(scale * float(1 << (24 - codes.shifts[quad / 2]))), vec4(offset));
  return weights;
}

// Four weights in two words. They may come crossed.
uvec2 narrow_quad(Codes codes, uint quad) {
  float scale = codes.scales[quad / 2];
  if (!decodes_in_halves(A_TYPE)) {
    bool by_subnormals = (LINEAR_CODES & EXACT_F16) != 0;
    vec4 weights = by_subnormals ? weights_by_subnormals(codes, quad) : weights_of(codes, quad);
    return uvec2(narrow_weights(weights.xy), narrow_weights(weights.zw));
  }
  if (E2M1_CODES != 0) {
    uvec2 halves = e2m1_halves(codes, quad);
    return uvec2(scaled_e2m1_pair(halves.x, scale), scaled_e2m1_pair(halves.y, scale));
  }
  uvec2 pairs = code_pairs(codes, quad);
  return uvec2(scaled_pair(codes, quad, pairs.x), scaled_pair(codes, quad, pairs.y));
}
