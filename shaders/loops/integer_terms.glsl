// The terms of the plain loop as words of four bytes each. Sums are in two's complement.
#include "gemm/integer.inc"
#define Term uint
#define Terms uvec4
#define bits_of
#define from_bits

uint term_of(uint side, uvec4 chunk, uint i) { return chunk[i]; }

uint plus_product(uint sum, uint a, uint b) {
#ifdef DOT_PRODUCTS
  if (A_BYTE_TYPE == S8 && B_BYTE_TYPE == S8) return sum + dotPacked4x8EXT(int(a), int(b));
  if (A_BYTE_TYPE == S8) return sum + dotPacked4x8EXT(int(a), b);
  if (B_BYTE_TYPE == S8) return sum + dotPacked4x8EXT(int(b), a);
  return sum + dotPacked4x8EXT(a, b);
#else
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    sum += widen_byte(A_BYTE_TYPE, a, i) * widen_byte(B_BYTE_TYPE, b, i);
  }
  return sum;
#endif
}
