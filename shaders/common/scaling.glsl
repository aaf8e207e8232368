// A row of f32 fits into f16 parts if it is scaled by a power of two. Its range decides whether it
// can be, and by what. A range holds the bits of the largest magnitude and the inverted bits of the
// smallest that is not zero, so that both start at 0 and only grow.

// The largest magnitude is scaled into [2^14, 2^15). An f16 is normal from 2^-14.
const uint SCALED_EXPONENT = 127 + 14;
const uint WIDEST_RANGE = 28;
const uint LEAST_EXPONENT = 16;  // Below it the scale would not be an f32.
// The low part is stored this many times too large, to keep it from becoming subnormal.
const float LOW_PART_GAIN = 2048.0;

uvec2 range_of(float value) {
  uint size = floatBitsToUint(value) & 0x7fffffffu;
  return uvec2(size, size == 0 ? 0 : ~size);
}

bool suits_scaling(uvec2 range) {
  uint highest = range.x >> 23;
  uint lowest = ~range.y >> 23;
  return all(bvec3(highest < 255, lowest >= LEAST_EXPONENT, lowest + WIDEST_RANGE >= highest));
}

// The row is multiplied by 2 to this power.
int scale_exponent(uvec2 range) {
  return int(SCALED_EXPONENT) - int(clamp(range.x >> 23, LEAST_EXPONENT, 254u));
}

float power_of_two(int exponent) { return intBitsToFloat((exponent + 127) << 23); }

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
