// Loads and stores. An address is 64 bits; an index from it must stay under 2 GiB, since drivers
// may compute it in signed 32 bits.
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

uvec2 word_around(uvec2 address) { return address & uvec2(~3u, ~0u); }

uint load_sized_bits(uint bytes, uvec2 base, uint index) {
  if (bytes == 4) return InputWords(base).at[index];
#ifndef WORDS_ONLY
  if (bytes == 2) return uint(InputShorts(base).at[index]);
#endif
  uvec2 address = advance(base, bytes * index);
  uint word = InputWords(word_around(address)).at[0];
  return bitfieldExtract(word, int(8 * (address.x & 3)), int(8 * bytes));
}

uint load_bits(uint type, uvec2 base, uint index) {
  return load_sized_bits(size_of(type), base, index);
}

// An element, or `otherwise` where it does not exist.
uint load_bits_or(uint type, uvec2 base, uint index, bool exists, uint otherwise) {
  if (type == F32) return exists ? load_bits(type, base, index) : otherwise;
  // A tested 16-bit load would wait for the one before it.
  uint bits = load_bits(type, base, exists ? index : 0);
  return exists ? bits : otherwise;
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

vec4 widen_quad(uint type, uvec4 run) {
  if (type == F32) return uintBitsToFloat(run);
  return vec4(widen(type, run.x, 0), widen(type, run.x, 1), widen(type, run.y, 0),
              widen(type, run.y, 1));
}

// `index` is a multiple of 4.
vec4 load_quad(uint type, uvec2 base, uint index) {
  return widen_quad(type, load_run(type, 4, base, index));
}

// These two read what the dispatch will overwrite, which is no input.
float reload_value(uint type, uvec2 base, uint index) {
  if (type == F32) return uintBitsToFloat(Words(base).at[index]);
#ifdef WORDS_ONLY
  // Another thread may be writing the other half of the word.
  uvec2 address = advance(base, 2 * index);
  return widen(type, atomicOr(Words(word_around(address)).at[0], 0) >> (8 * (address.x & 2)), 0);
#else
  return widen(type, uint(Shorts(base).at[index]), 0);
#endif
}

vec4 reload_quad(uint type, uvec2 base, uint index) {
  if (type == F32) return uintBitsToFloat(Chunks(base).at[index / 4]);
  return widen_quad(type, uvec4(Pairs(base).at[index / 4], 0, 0));
}

// For types of 16 or 32 bits.
void store_bits(uint type, uvec2 base, uint index, uint bits) {
  if (size_of(type) == 4) {
    Words(base).at[index] = bits;
    return;
  }
#ifdef WORDS_ONLY
  // Another thread owns the other half of the word.
  uvec2 address = advance(base, 2 * index);
  Words word = Words(word_around(address));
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

// A vector has four elements at most, so one store of eight 16-bit values takes words.
void store_octet(uint type, uvec2 base, uint index, vec4 low, vec4 high) {
  if (type == F32) {
    store_quad(F32, base, index, low);
    store_quad(F32, base, index + 4, high);
  } else {
    Chunks(base).at[index / 8] = narrow_octet(type, low, high);
  }
}
