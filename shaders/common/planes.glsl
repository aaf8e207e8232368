// Writes an operand as chunk planes: [chunk of k][plane][row], in chunks of eight 16-bit elements.
// 16-bit inputs are copied to one plane. f32 inputs are scaled and split into two.
#include "common/range.glsl"

// The input chunks that make eight elements.
const uint PIECES = 8 / CHUNK;

// The high part has an f16's 11 bits, so what is left of the value is exact.
uvec2 split_pair(vec2 values) {
  vec2 high = uintBitsToFloat((floatBitsToUint(values) + 0x1000u) & ~0x1fffu);
  return uvec2(packHalf2x16(high), packHalf2x16((values - high) * LOW_PART_GAIN));
}

// Rows that do not suit splitting come out as nonsense, which reaches only their own sums.
void store_planes(uint row, uint k_chunk, uvec4 pieces[PIECES], uvec2 range) {
  Chunks planes = Chunks(advance(args.out_, tile.batch, args.stride_c, F16));
  uint index = k_chunk * PLANES * args.ldc + row;
  if (PLANES == 1) {
    planes.at[index] = pieces[0];
    return;
  }
  float scale = power_of_two(scale_exponent(range));
  uvec4 high, low;
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    vec4 quad = uintBitsToFloat(pieces[i / 2 % PIECES]) * scale;
    uvec2 parts = split_pair(i % 2 == 0 ? quad.xy : quad.zw);
    high[i] = parts.x;
    low[i] = parts.y;
  }
  planes.at[index] = high;
  planes.at[index + args.ldc] = low;
}
