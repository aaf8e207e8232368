// What the decoders of all block types share. A thread takes a run of 32 weights: four octets of
// eight neighbours, chosen so that it uses all the bits of the bytes that it loads.
#ifndef STAGED_AS_WORDS
#include "blocks/blocks.inc"
#endif

const uint RUN_WEIGHTS = 32;

// Where an octet of a run lies along k.
uint octet_k(uint run, uint octet) {
  if (RUN_SPAN == 32) return 32 * run + 8 * octet;
  if (RUN_SPAN == 64) return run / 2 * 64 + run % 2 * 16 + octet / 2 * 32 + octet % 2 * 8;
  return run / 4 * 128 + run % 4 * 8 + octet * 32;
}

// A run as it was loaded: whole aligned words, of which the first `skew` bytes precede the block.
struct Run {
  uint words[13];
  uint skew;
};

// A weight is (code - bias) * scale + minimum, with the scale and the minimum of its octet.
struct Codes {
  uint quads[8];  // A code in each byte, with any bits around it.
  uint bits;      // Of a code.
  uvec4 shifts;   // Where in its byte the code of each octet starts.
  float bias;
  vec4 scales;
  vec4 minimums;
  bool has_minimums;
};

uint code_mask(Codes codes, uint quad) { return ((1u << codes.bits) - 1) << codes.shifts[quad / 2]; }

// Where a block starts: `byte` bytes after an aligned address. If it is staged, that address counts
// the words of the includer's shared array.
struct BlockStart {
  uvec2 address;
  uint byte;
  bool is_staged;
};

#ifdef STAGED_AS_WORDS
#define staged_block_word(at) staged[at]
#else
#define staged_block_word(at) 0
#endif

// Loads `count` words into run.words[first...], from the word that holds that byte of the block.
void load_words(inout Run run, uint first, uint count, BlockStart block, uint byte) {
  uvec2 address = advance(block.address, (block.byte + byte) & ~3u);
  uint word = block.address.x + (block.byte + byte) / 4;
  [[unroll]] for (uint i = 0; i < count; ++i) {
    if (block.is_staged) run.words[first + i] = staged_block_word(word + i);
    else run.words[first + i] = InputWords(address).at[i];
  }
}

// The same for two words of a block that is aligned to 8 bytes.
void load_two_words(inout Run run, uint first, BlockStart block, uint byte) {
  if (block.is_staged) {
    load_words(run, first, 2, block, byte);
    return;
  }
  uvec2 pair = InputPairs(advance(block.address, block.byte + byte)).at[0];
  run.words[first] = pair.x;
  run.words[first + 1] = pair.y;
}

// The same for four words of a block that is aligned to 16 bytes.
void load_four_words(inout Run run, uint first, BlockStart block, uint byte) {
  if (block.is_staged) {
    uint at = (block.address.x / 4 + (block.byte + byte) / 16) * 4;
    [[unroll]] for (uint i = 0; i < 4; ++i) run.words[first + i] = staged_block_word(at + i);
    return;
  }
  uvec4 chunk = InputChunks(advance(block.address, block.byte + byte)).at[0];
  [[unroll]] for (uint i = 0; i < 4; ++i) run.words[first + i] = chunk[i];
}

// The four bytes that start `byte` bytes after the place from which words[first] was loaded.
uint word_at(Run run, uint first, uint byte) {
  uint low = run.words[first + byte / 4];
  if (BLOCK_BYTES % 4 == 0) return low;
  uint high = run.words[min(first + byte / 4 + 1, run.words.length() - 1)];
  if (BLOCK_BYTES % 2 == 0) {
    uint between = low >> 16 | high << 16;
    if (byte % 4 == 0) return run.skew == 0 ? low : between;
    return run.skew == 0 ? between : high;
  }
  // Only mxfp4 has an odd size, and its codes start at byte 1, so this shifts by 8 to 32 bits.
  // Unlike shifts, products do not compete with the rest of decoding.
  uint factor = 1u << (32 - 8 * (run.skew + byte % 4)), upper, lower;
  umulExtended(low, factor, upper, lower);
  return upper + high * factor;
}

// Of each of a word's four bytes, `count` bits from `shift` on.
uint bits_of_bytes(uint word, uint shift, uint count) {
  return (word >> shift) & (((1u << count) - 1) * 0x01010101u);
}

// In each byte, `count` bits of `low` from bit `low_start` on, below those of `high` from
// `high_start` on.
uint joined_bytes(uint low, uint low_start, uint count, uint high, uint high_start) {
  uint low_bits = bits_of_bytes(~0u, 0, count);
  uint moved = high_start > count ? high >> (high_start - count) : high << (count - high_start);
  return (low >> low_start) & low_bits | moved & ~low_bits;
}

float half_at(Run run, uint first, uint byte) { return widen(F16, word_at(run, first, byte), 0); }

// Starts with the one or two bytes at that place in the block, for which words[word] was loaded.
uint field_at(Run run, uint word, uint byte) {
  return run.words[word] >> (8 * ((run.skew + byte) % 4));
}

uint byte_of(uint word, uint i) { return bitfieldExtract(word, int(8 * i), 8); }

// The lowest four bits, each in a byte of its own.
uint bits_as_bytes(uint bits) { return (bits & 15u) * 0x00204081u & 0x01010101u; }

// In each byte, 128 plus or minus its magnitude. That of `negative` is 0 or 1.
uint biased_levels(uint magnitudes, uint negative) {
  return (magnitudes ^ (0x80808080u - negative)) + negative;
}
