// A row of f32 fits into f16 parts if it is scaled by a power of two. Its range decides whether it
// can be, and by what. A range holds the bits of the largest magnitude and the inverted bits of the
// smallest that is not zero, so that both start at 0 and only grow. This file is both GLSL and
// CUDA C++.

// The largest magnitude is scaled into [2^14, 2^15). An f16 is normal from 2^-14.
const uint SCALED_EXPONENT = 127 + 14;
const uint WIDEST_RANGE = 28;
const uint LEAST_EXPONENT = 16;  // Below it the scale would not be an f32.
// The low part is stored this many times too large, to keep it from becoming subnormal.
const float LOW_PART_GAIN = 2048.0f;

DEVICE bool suits_scaling(uvec2 range) {
  uint highest = range.x >> 23;
  uint lowest = ~range.y >> 23;
  return (uint(highest < 255) & uint(lowest >= LEAST_EXPONENT) &
          uint(lowest + WIDEST_RANGE >= highest)) != 0;
}

// The row is multiplied by 2 to this power.
DEVICE int scale_exponent(uvec2 range) {
  return int(SCALED_EXPONENT) - int(min(max(range.x >> 23, LEAST_EXPONENT), 254u));
}

DEVICE float power_of_two(int exponent) { return uintBitsToFloat(uint(exponent + 127) << 23); }

// In two steps of the same direction, so that neither overflows unless the result does.
DEVICE float unscaled_by(float sum, int scale_exponents) {
  int exponent = -scale_exponents;
  return mul(mul(sum, power_of_two(exponent >> 1)), power_of_two(exponent - (exponent >> 1)));
}
