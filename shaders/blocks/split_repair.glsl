// The end of a sum of gemm/block_split.comp. Where scaling A did not work, one thread takes all the
// terms again in plain f32, which is slow.

vec4 repaired_terms(uvec2 high, uvec2 low, float factor) {
  if (factor == 0.0) {
    return uintBitsToFloat(uvec4(high << 16 | low & 0xffffu, high & 0xffff0000u | low >> 16));
  }
  return (widen_quad(F16, high.xyxy) + widen_quad(F16, low.xyxy) / LOW_PART_GAIN).xzyw * factor;
}

float plain_sum(uint row, uint column, float factor) {
  vec4 sums = vec4(0);
  [[dont_unroll]] for (uint run = tile.k_begin / RUN_WEIGHTS; run < tile.k_end / RUN_WEIGHTS; ++run) {
    Codes codes = unpack_run(fetch_run(view_of(B), column, run), run);
    [[unroll]] for (uint octet = 0; octet < 4; ++octet) {
      uvec4 high = InputChunks(tile.a).at[part_chunk(a_layout(), row, octet_k(run, octet), 0)];
      uvec4 low = InputChunks(tile.a).at[part_chunk(a_layout(), row, octet_k(run, octet), 1)];
      sums = fma(repaired_terms(high.xy, low.xy, factor), weights_of(codes, 2 * octet), sums);
      sums = fma(repaired_terms(high.zw, low.zw, factor), weights_of(codes, 2 * octet + 1), sums);
    }
  }
  return sums.x + sums.y + (sums.z + sums.w);
}

// A row that was scaled up may have overflowed, and one that was scaled down may have underflowed.
float true_sum(uint row, uint column, float scaled_sum) {
  const uint INFINITE = 255u << 23, LEAST_SAFE = 47u << 23;
  float factor = uintBitsToFloat(InputWords(tile.a).at[factor_word(a_layout(), row)]);
  uint size = floatBitsToUint(scaled_sum) & 0x7fffffffu;
  // Only mxfp4 has weights that are so small.
  bool may_underflow = all(bvec3(BLOCK_TYPE == MXFP4, factor > 1.0, size < LEAST_SAFE));
  if (any(bvec3(factor == 0.0, size >= INFINITE, may_underflow))) return plain_sum(row, column, factor);
  return scaled_sum * factor;
}
