// The decoders of the types whose codes are indices into a grid. A run is 32 neighbours, and `part`
// counts the eight of a block. What is looked up becomes linear codes of eight bits. All but iq1_m
// start with their scale, which goes into the run's first word.

// Bit i of `signs` says whether the weights' level i is negative.
uint with_signs(uint magnitudes, uint signs) {
  return biased_levels(magnitudes, bits_as_bytes(signs));
}

// Of eight signs, an even number is negative, so only seven are stored.
uint eight_signs(uint word, uint first_bit) {
  uint seven = bitfieldExtract(word, int(first_bit), 7);
  return seven | uint(bitCount(seven)) << 7;
}

// A part's scale is an odd multiple of the block's.
vec4 odd_multiples(uvec4 parts, float scale) { return vec4(2 * parts + 1) * scale; }

void set_signed_scales(inout Codes codes, Run run, uvec4 parts, float unit) {
  codes.scales = odd_multiples(parts, half_at(run, 0, 0) * unit);
  codes.bias = 128.0;
  codes.bits = 8;
}

// For the first two octets and for the others.
uvec4 two_nibbles(uint byte) { return uvec2(byte, byte >> 4).xxyy & 15u; }

// iq3_s: scale, 64 indices, their ninth bits, 32 bytes of signs, a nibble of scale for each run.
void fetch_iq3_s(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 1, block, 0);
  load_words(run, 1, 3, block, 8 * part);
  load_words(run, 4, 1, block, 66 + part);
  load_words(run, 5, 2, block, 72 + 4 * part);
  load_words(run, 7, 1, block, 106 + part / 2);
}

void unpack_iq3_s(inout Codes codes, Run run, uint part) {
  set_signed_scales(codes, run, uvec4(field_at(run, 7, 106 + part / 2) >> (part % 2 * 4) & 15u), 1.0);
  uint ninth_bits = field_at(run, 4, 66 + part), signs = word_at(run, 5, 2);
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    uint index = byte_of(word_at(run, 1, 2 + i / 4 * 4), i % 4) | ninth_bits << (8 - i) & 0x100u;
    codes.quads[i] = with_signs(code_book[index], signs >> (4 * i));
  }
}

// iq3_xxs: scale, 64 indices, and for each run four times seven signs and a nibble of scale.
void fetch_iq3_xxs(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 1, block, 0);
  load_words(run, 1, 3, block, 8 * part);
  load_words(run, 4, 2, block, 64 + 4 * part);
}

void unpack_iq3_xxs(inout Codes codes, Run run) {
  uint rest = word_at(run, 4, 2);
  set_signed_scales(codes, run, uvec4(rest >> 28), 0.5);
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    uint index = byte_of(word_at(run, 1, 2 + i / 4 * 4), i % 4);
    codes.quads[i] = with_signs(code_book[index], eight_signs(rest, i / 2 * 7) >> (i % 2 * 4));
  }
}

void set_iq2_octet(inout Codes codes, uint octet, uint index, uint signs) {
  uvec2 magnitudes = octet_book[index];
  codes.quads[2 * octet] = with_signs(magnitudes.x, signs);
  codes.quads[2 * octet + 1] = with_signs(magnitudes.y, signs >> 4);
}

// iq2_s: scale, 32 indices, 32 bytes of signs, the indices' top two bits, 16 nibbles of scale.
void fetch_iq2_s(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 1, block, 0);
  load_words(run, 1, 2, block, 4 * part);
  load_words(run, 3, 2, block, 32 + 4 * part);
  load_words(run, 5, 1, block, 66 + part);
  load_words(run, 6, 1, block, 74 + part);
}

void unpack_iq2_s(inout Codes codes, Run run, uint part) {
  set_signed_scales(codes, run, two_nibbles(field_at(run, 6, 74 + part)), 0.125);
  uint indices = word_at(run, 1, 2), signs = word_at(run, 3, 2), tops = field_at(run, 5, 66 + part);
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    set_iq2_octet(codes, i, byte_of(indices, i) | tops << (8 - 2 * i) & 0x300u, signs >> (8 * i));
  }
}

// iq2_xxs: scale, and for each run four indices, four times seven signs and a nibble of scale.
void fetch_iq2_xxs(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 1, block, 0);
  load_words(run, 1, 3, block, 8 * part);
}

void unpack_iq2_xxs(inout Codes codes, Run run) {
  uint indices = word_at(run, 1, 2), rest = word_at(run, 1, 6);
  set_signed_scales(codes, run, uvec4(rest >> 28), 0.125);
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    set_iq2_octet(codes, i, byte_of(indices, i), eight_signs(rest, 7 * i));
  }
}

// iq2_xs: scale, 32 times an index of nine bits and seven signs, 16 nibbles of scale.
void fetch_iq2_xs(inout Run run, BlockStart block, uint part) {
  fetch_iq2_xxs(run, block, part);
  load_words(run, 4, 1, block, 66 + part);
}

void unpack_iq2_xs(inout Codes codes, Run run, uint part) {
  set_signed_scales(codes, run, two_nibbles(field_at(run, 4, 66 + part)), 0.125);
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    uint pair = word_at(run, 1, 2 + i / 2 * 4), first_bit = i % 2 * 16;
    set_iq2_octet(codes, i, pair >> first_bit & 0x1ffu, eight_signs(pair, first_bit + 9));
  }
}

// The levels of iq1 are -8, 0 and 8, all moved by one: up, or `down`.
void set_iq1_octet(inout Codes codes, uint octet, uint index, bool down) {
  uint digits = code_book[index], move = down ? 0 : 0x02020202u;
  codes.quads[2 * octet] = digits << 3 & 0x18181818u | move;
  codes.quads[2 * octet + 1] = digits >> 1 & 0x18181818u | move;
  codes.bias = 9.0;
  codes.bits = 8;
}

// iq1_s: scale, 32 indices, and for each run their top three bits, three of scale, and the move.
void fetch_iq1_s(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 1, block, 0);
  load_words(run, 1, 2, block, 4 * part);
  load_words(run, 3, 1, block, 34 + 2 * part);
}

void unpack_iq1_s(inout Codes codes, Run run, uint part) {
  uint indices = word_at(run, 1, 2), rest = field_at(run, 3, 34 + 2 * part);
  codes.scales = odd_multiples(uvec4(rest >> 12 & 7u), half_at(run, 0, 0) * 0.125);
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    set_iq1_octet(codes, i, byte_of(indices, i) | (rest >> (3 * i) & 7u) << 8, (rest & 0x8000u) != 0);
  }
}

// iq1_m: 32 indices; for each a nibble with its top bits and its move; four 16-bit numbers, each
// with the three-bit scales of four parts, and a nibble of the block's scale.
void fetch_iq1_m(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 2, block, 48);
  load_words(run, 2, 1, block, 4 * part);
  load_words(run, 3, 1, block, 32 + 2 * part);
}

void unpack_iq1_m(inout Codes codes, Run run, uint part) {
  uint nibbles = run.words[0] >> 12 & 0x000f000fu | run.words[1] >> 4 & 0x0f000f00u;
  float scale = widen(F16, nibbles & 0x0f0fu | nibbles >> 12 & 0xf0f0u, 0);
  uint parts = (part < 4 ? run.words[0] : run.words[1]) >> (part / 2 % 2 * 16 + part % 2 * 6);
  codes.scales = odd_multiples(uvec2(parts, parts >> 3).xxyy & 7u, scale * 0.125);
  uint rest = field_at(run, 3, 32 + 2 * part);
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    uint nibble = rest >> (4 * i);
    set_iq1_octet(codes, i, byte_of(run.words[2], i) | (nibble & 7u) << 8, (nibble & 8u) != 0);
  }
}
