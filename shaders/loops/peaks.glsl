// A loop that splits f32 itself scales a block of values by one power of two. It is chosen for a
// peak, which is the exponent of the largest value or a higher one.

// Within these limits, the product of two blocks' factors is an f32.
const uint LOWEST_PEAK = 127 - 48;
const uint HIGHEST_PEAK = 127 + 60;

// Of the largest value and of the smallest that is not zero, with the exponent in the top byte.
const uvec2 NO_SIZES = uvec2(0, ~0u);

uvec2 with_sizes_of(uvec2 sizes, uvec4 quad) {
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    uint size = quad[i] << 1;
    sizes = uvec2(max(sizes.x, size), min(sizes.y, size - 1));  // A zero wraps around.
  }
  return sizes;
}

uvec2 exponents_in(uvec2 sizes) { return sizes >> 24; }

uint peak_for(uint largest_exponent) { return clamp(largest_exponent, LOWEST_PEAK, HIGHEST_PEAK); }

bool suits(uvec2 exponents, uint peak) {
  return all(bvec2(exponents.x <= peak, exponents.y + WIDEST_RANGE >= peak));
}

int scale_for(uint peak) { return int(SCALED_EXPONENT) - int(peak); }

// As split_pair() of the scaled values, in fewer instructions. A sum with 8192 times the value has
// lost all but its first 11 bits, as in Veltkamp's splitting.
uvec2 split_scaled_pair(uvec2 bits, float scale) {
  vec2 values = uintBitsToFloat(bits);
  precise vec2 high = fma(values, vec2(-8192.0 * scale), values * (8193.0 * scale));
  precise vec2 low = fma(values, vec2(scale), -high);
  return uvec2(packHalf2x16(high), packHalf2x16(low * LOW_PART_GAIN));
}

// Two quads of f32 as a chunk of their high parts, and one of their low parts.
uvec4[2] split_scaled_octet(uvec4 quads[2], float scale) {
  uvec2 parts[4] = uvec2[](split_scaled_pair(quads[0].xy, scale), split_scaled_pair(quads[0].zw, scale),
                           split_scaled_pair(quads[1].xy, scale), split_scaled_pair(quads[1].zw, scale));
  return uvec4[](uvec4(parts[0].x, parts[1].x, parts[2].x, parts[3].x),
                 uvec4(parts[0].y, parts[1].y, parts[2].y, parts[3].y));
}

// Matrix units truncate, so each step starts from zero and joins the running sum by an ordinary,
// rounded add. Drivers do not fuse that with the scaling if it is written for whole fragments.
void add_scaled(inout FragmentSums sum, FragmentSums product, float factor) {
  [[unroll]] for (uint e = 0; e < sum.length(); ++e) sum[e] = fma(product[e], factor, sum[e]);
}
