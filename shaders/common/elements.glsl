// Elements in memory and their arithmetic. An address is 64 bits; an index from it must stay
// under 2 GiB, since drivers may compute it in signed 32 bits.
// With WORDS_ONLY, 16-bit elements are reached through words, as every device can.

layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, buffer_reference_align = 8) buffer Pairs { uvec2 at[]; };
layout(buffer_reference, buffer_reference_align = 16) buffer Chunks { uvec4 at[]; };
// Inputs never change during a dispatch, which lets loads be moved and cached.
#define INPUT(bytes) layout(buffer_reference, buffer_reference_align = bytes) restrict readonly buffer
INPUT(4) InputWords { uint at[]; };
INPUT(8) InputPairs { uvec2 at[]; };
INPUT(16) InputChunks { uvec4 at[]; };
#ifndef WORDS_ONLY
layout(buffer_reference, buffer_reference_align = 2) buffer Shorts { uint16_t at[]; };
INPUT(2) InputShorts { uint16_t at[]; };
layout(buffer_reference, buffer_reference_align = 2) buffer Halves { float16_t at[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer HalfPairs { f16vec2 at[]; };
layout(buffer_reference, buffer_reference_align = 8) buffer HalfQuads { f16vec4 at[]; };
#endif

const uint CHUNK = INPUT_TYPE == F32 ? 4 : 8;  // Input elements in 16 bytes.

uint size_of(uint type) { return type == F32 ? 4 : 2; }

uvec2 advance(uvec2 address, uint bytes) {
  uint carry;
  uint low = uaddCarry(address.x, bytes, carry);
  return uvec2(low, address.y + carry);
}

uvec2 advance(uvec2 address, uint count, uint stride, uint type) {
  uint high, low, spill;
  umulExtended(count, stride, high, low);
  umulExtended(low, size_of(type), spill, low);
  return advance(address, low) + uvec2(0, high * size_of(type) + spill);
}

// Each rounds once, and is never fused with another operation or reordered.
float mul(float a, float b) {
  precise float product = a * b;
  return product;
}

float add(float a, float b) {
  precise float sum = a + b;
  return sum;
}

float accumulate(float sum, float a, float b) {
  return UNFUSED != 0 ? add(sum, mul(a, b)) : fma(a, b, sum);
}

const uint F16_REBIAS = (127 - 15) << 23;

// The value of the low or the high half of a word.
float widen(uint type, uint word, uint half_index) {
  if (type == F32) return uintBitsToFloat(word);
  if (type == BF16) return uintBitsToFloat(half_index == 0 ? word << 16 : word & 0xffff0000u);
  if (EXACT_F16 != 0) return unpackHalf2x16(word)[half_index];
  uint bits = word >> (16 * half_index);
  uint size = bits & 0x7fffu;
  uint wide = ((size << 13) + F16_REBIAS) | (size >= 0x7c00u ? 0x7f800000u : 0u);
  if (size < 0x400u) wide = floatBitsToUint(float(size) * 5.9604644775390625e-8);
  return uintBitsToFloat(wide | ((bits & 0x8000u) << 16));
}

float chunk_element(uvec4 chunk, uint i) {
  return INPUT_TYPE == F32 ? uintBitsToFloat(chunk[i]) : widen(INPUT_TYPE, chunk[i / 2], i % 2);
}

// Puts an element's bits into a chunk that is still zero there.
void insert_element(inout uvec4 chunk, uint i, uint bits) {
  if (INPUT_TYPE == F32) chunk[i] = bits;
  else chunk[i / 2] |= bits << (16 * (i % 2));
}

void clear_element(inout uvec4 chunk, uint i) {
  if (INPUT_TYPE == F32) chunk[i] = 0;
  else chunk[i / 2] &= 0xffff0000u >> (16 * (i % 2));
}

uint shift_to_nearest_even(uint bits, uint shift) {
  return (bits + (1u << (shift - 1)) - 1 + ((bits >> shift) & 1)) >> shift;
}

// By integers, because no float control covers bf16 or packHalf2x16.
uint narrow(uint type, float value) {
  uint bits = floatBitsToUint(value);
  uint size = bits & 0x7fffffffu;
  if (size > 0x7f800000u) return 0x7fffu;
  if (type == BF16) return shift_to_nearest_even(bits, 16);
  // Beside 0.5, the last place of an f32 is that of a subnormal f16.
  uint narrowed = size < 0x38800000u ? floatBitsToUint(add(abs(value), 0.5)) & 0x7ffu
                                     : min(shift_to_nearest_even(size - F16_REBIAS, 13), 0x7c00u);
  return narrowed | ((bits >> 16) & 0x8000u);
}

uint narrow_pair(uint type, vec2 values) {
  return narrow(type, values.x) | narrow(type, values.y) << 16;
}

uint load_bits(uint type, uvec2 base, uint index) {
  if (type == F32) return InputWords(base).at[index];
#ifdef WORDS_ONLY
  uvec2 address = advance(base, 2 * index);
  return (InputWords(address & uvec2(~3u, ~0u)).at[0] >> (8 * (address.x & 2))) & 0xffffu;
#else
  return uint(InputShorts(base).at[index]);
#endif
}

float load_value(uint type, uvec2 base, uint index) {
  return widen(type, load_bits(type, base, index), 0);
}

// A power of two of elements, as the start of a chunk. `index` is a multiple of their number.
uvec4 load_run(uint type, uint count, uvec2 base, uint index) {
  uint bytes = count * size_of(type);
  if (bytes == 16) return InputChunks(base).at[index / count];
  if (bytes == 8) return uvec4(InputPairs(base).at[index / count], 0, 0);
  if (bytes == 4) return uvec4(InputWords(base).at[index / count], 0, 0, 0);
  return uvec4(load_bits(type, base, index), 0, 0, 0);
}

// `index` is a multiple of 4.
vec4 load_quad(uint type, uvec2 base, uint index) {
  uvec4 run = load_run(type, 4, base, index);
  if (type == F32) return uintBitsToFloat(run);
  return vec4(widen(type, run.x, 0), widen(type, run.x, 1), widen(type, run.y, 0),
              widen(type, run.y, 1));
}

void store_bits(uint type, uvec2 base, uint index, uint bits) {
  if (type == F32) {
    Words(base).at[index] = bits;
    return;
  }
#ifdef WORDS_ONLY
  // Another thread owns the other half of the word.
  uvec2 address = advance(base, 2 * index);
  Words word = Words(address & uvec2(~3u, ~0u));
  uint shift = 8 * (address.x & 2);
  atomicAnd(word.at[0], ~(0xffffu << shift));
  atomicOr(word.at[0], bits << shift);
#else
  Shorts(base).at[index] = uint16_t(bits);
#endif
}

void store_value(uint type, uvec2 base, uint index, float value) {
#ifndef WORDS_ONLY
  if (type == F16 && DEVICE_NARROWS != 0) {
    Halves(base).at[index] = float16_t(value);
    return;
  }
#endif
  store_bits(type, base, index, type == F32 ? floatBitsToUint(value) : narrow(type, value));
}

void store_pair(uint type, uvec2 base, uint index, vec2 values) {
  if (type == F32) Pairs(base).at[index / 2] = floatBitsToUint(values);
#ifndef WORDS_ONLY
  else if (type == F16 && DEVICE_NARROWS != 0) HalfPairs(base).at[index / 2] = f16vec2(values);
#endif
  else Words(base).at[index / 2] = narrow_pair(type, values);
}

void store_quad(uint type, uvec2 base, uint index, vec4 values) {
  if (type == F32) Chunks(base).at[index / 4] = floatBitsToUint(values);
#ifndef WORDS_ONLY
  else if (type == F16 && DEVICE_NARROWS != 0) HalfQuads(base).at[index / 4] = f16vec4(values);
#endif
  else Pairs(base).at[index / 4] = uvec2(narrow_pair(type, values.xy),
                                         narrow_pair(type, values.zw));
}

uint pack_pair(uint type, vec2 values) {
#ifndef WORDS_ONLY
  // The conversion rounds, which leaves packHalf2x16 nothing to round.
  if (type == F16 && DEVICE_NARROWS != 0) return packHalf2x16(vec2(f16vec2(values)));
#endif
  return narrow_pair(type, values);
}

// For 16-bit types. A vector has four elements at most, so one store of eight takes words.
void store_octet(uint type, uvec2 base, uint index, vec4 low, vec4 high) {
  Chunks(base).at[index / 8] = uvec4(pack_pair(type, low.xy), pack_pair(type, low.zw),
                                     pack_pair(type, high.xy), pack_pair(type, high.zw));
}
