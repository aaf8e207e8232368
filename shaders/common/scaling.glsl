// Finds the range of a row of f32, and splits its scaled values into a high and a low f16.
#include "common/ranges.glsl"

uvec2 range_of(float value) {
  uint size = floatBitsToUint(value) & 0x7fffffffu;
  return uvec2(size, size == 0 ? 0 : ~size);
}

// The high part has an f16's 11 bits, so what is left of the value is exact.
uvec2 split_pair(vec2 values) {
  vec2 high = uintBitsToFloat((floatBitsToUint(values) + 0x1000u) & ~0x1fffu);
  return uvec2(packHalf2x16(high), packHalf2x16((values - high) * LOW_PART_GAIN));
}

// Eight scaled values as a chunk of their high parts, and one of their low parts.
uvec4[2] split_octet(vec4 first, vec4 second) {
  uvec2 parts[4] = uvec2[](split_pair(first.xy), split_pair(first.zw), split_pair(second.xy),
                           split_pair(second.zw));
  return uvec4[](uvec4(parts[0].x, parts[1].x, parts[2].x, parts[3].x),
                 uvec4(parts[0].y, parts[1].y, parts[2].y, parts[3].y));
}
