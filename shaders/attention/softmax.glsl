// Routines of attention that have the same bits on every device and on the CPU. Like
// common/activation.glsl, which comes before it, this file is both GLSL and C++.

// 1 / x for x >= 1. A NaN stays.
float reciprocal_of_sum(float x) {
  uint bits = floatBitsToUint(x);
  if ((bits & 0x7fffffffu) > 0x7f800000u) return x;
  float mantissa = uintBitsToFloat((bits & 0x007fffffu) | 0x3f800000u);
  return mul(reciprocal(mantissa), uintBitsToFloat(0x7f000000u - (bits & 0x7f800000u)));
}

// ALiBi's slope. `leading_heads` is the largest power of two up to the number of heads, and
// `halvings_a_head` is the problem's alibi over that.
float slope_of_head(float halvings_a_head, uint leading_heads, uint head) {
  float place = head < leading_heads ? float(head + 1u) : add(float(head - leading_heads), 0.5f);
  float halvings = mul(halvings_a_head, place);
  if (halvings >= 125.0f) return 0.0f;
  uint whole = uint(halvings);
  float rest = decay(mul(add(halvings, -float(whole)), 0.693147181f));
  return mul(rest, uintBitsToFloat((127u - whole) << 23u));
}
