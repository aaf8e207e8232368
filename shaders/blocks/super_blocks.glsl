// The decoders of the K types and iq4_xs, whose blocks of 256 have small scales for every 16 or 32.
// `part` counts the eight runs of a block. Scale times code is always exact in f32.

// q4_k: scale, minimum, 12 bytes of 6-bit pairs, 128 bytes of nibbles. 32 bytes hold 64 weights.
void fetch_q4_k(inout Run run, BlockStart block, uint part) {
  load_four_words(run, 0, block, 0);
  load_four_words(run, 4, block, 16 + 16 * part);
}

// q5_k has 32 bytes of fifth bits before its nibbles.
void fetch_q5_k(inout Run run, BlockStart block, uint part) {
  load_four_words(run, 0, block, 0);
  load_four_words(run, 4, block, 48 + 16 * part);
  load_four_words(run, 8, block, 16 + part % 2 * 16);
}

void unpack_q4_k(inout Codes codes, Run run, uint part) {
  // The last four pairs have their low nibbles in the third word, and their top bits in the others.
  uvec2 first_four = uvec2(run.words[1], run.words[2]);
  uvec2 last_four = (uvec2(run.words[3], run.words[3] >> 4) & 0x0f0f0f0fu) |
                    ((first_four >> 2) & 0x30303030u);
  uvec2 pairs = (part < 4 ? first_four : last_four) >> (part / 2 % 2 * 16);
  vec2 low = vec2(pairs & 63u), high = vec2((pairs >> 8) & 63u);
  codes.scales = widen(F16, run.words[0], 0) * vec4(low.xx, high.xx);
  codes.minimums = -widen(F16, run.words[0], 1) * vec4(low.yy, high.yy);
  [[unroll]] for (uint i = 0; i < 8; ++i) codes.quads[i] = run.words[4 + i % 4];
  codes.bits = 4;
  codes.shifts = uvec4(0, 0, 4, 4);
}

void unpack_q5_k(inout Codes codes, Run run, uint part) {
  unpack_q4_k(codes, run, part);
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    uint fifth_bits = run.words[8 + i % 4] >> (part / 2 * 2);
    codes.quads[i] = joined_bytes(codes.quads[i], i / 4 * 4, 4, fifth_bits, i / 4);
  }
  codes.bits = 5;
  codes.shifts = uvec4(0);
}

// In the types below, 32 bytes hold two bits of each of 128 weights, and a scale serves 16.
// Of the eight bytes for those 128, these are the scales of a run's four octets.
uvec4 scale_bytes(uint first_word, uint second_word, uint part) {
  uvec2 words = uvec2(first_word, second_word) >> (part / 2 % 2 * 8);
  return uvec4(words.x, words.x >> 16, words.y, words.y >> 16) & 0xffu;
}

// q2_k: 16 bytes of 4-bit scales and minimums, 64 bytes of codes, scale, minimum.
void fetch_q2_k(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 2, block, part / 4 * 8);
  load_words(run, 2, 2, block, 16 + 8 * part);
  load_words(run, 4, 1, block, 80);
}

void unpack_q2_k(inout Codes codes, Run run, uint part) {
  uvec4 pairs = scale_bytes(run.words[0], run.words[1], part);
  codes.scales = widen(F16, run.words[4], 0) * vec4(pairs & 15u);
  codes.minimums = -widen(F16, run.words[4], 1) * vec4(pairs >> 4);
  [[unroll]] for (uint i = 0; i < 8; ++i) codes.quads[i] = run.words[2 + i % 2];
  codes.bits = 2;
  codes.shifts = uvec4(0, 2, 4, 6);
}

// q3_k: 32 bytes of third bits, 64 bytes of codes, 12 bytes of 6-bit scales, scale.
void fetch_q3_k(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 3, block, part % 4 * 8);
  load_words(run, 3, 3, block, 32 + 8 * part);
  load_words(run, 6, 4, block, 96);
}

void unpack_q3_k(inout Codes codes, Run run, uint part) {
  uint upper = part / 4 * 4;  // The second 128 weights take the upper nibbles.
  uint tops = word_at(run, 6, 8) >> upper;
  uint first = bits_of_bytes(word_at(run, 6, 0), upper, 4) | bits_of_bytes(tops, 0, 2) << 4;
  uint second = bits_of_bytes(word_at(run, 6, 4), upper, 4) | bits_of_bytes(tops, 2, 2) << 4;
  codes.scales = half_at(run, 6, 12) * vec4(ivec4(scale_bytes(first, second, part)) - 32);
  codes.bias = 4.0;
  codes.bits = 3;
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    uint third_bits = word_at(run, 0, i % 2 * 4) >> upper;
    codes.quads[i] = joined_bytes(word_at(run, 3, i % 2 * 4), i / 2 * 2, 2, third_bits, i / 2);
  }
}

// q6_k: 128 bytes of low nibbles, 64 bytes of top bits, 16 signed scales, scale.
void fetch_q6_k(inout Run run, BlockStart block, uint part) {
  uint nibbles = part / 4 * 64 + part % 4 * 8;
  load_words(run, 0, 3, block, nibbles);
  load_words(run, 3, 3, block, nibbles + 32);
  load_words(run, 6, 3, block, 128 + 8 * part);
  load_words(run, 9, 3, block, 192 + part / 4 * 8);
  load_words(run, 12, 1, block, 208);
}

void unpack_q6_k(inout Codes codes, Run run, uint part) {
  uvec4 scales = scale_bytes(word_at(run, 9, 0), word_at(run, 9, 4), part);
  codes.scales = half_at(run, 12, 0) * vec4(bitfieldExtract(ivec4(scales), 0, 8));
  codes.bias = 32.0;
  codes.bits = 6;
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    uint octet = i / 2;
    uint nibbles = word_at(run, octet % 2 * 3, i % 2 * 4);
    codes.quads[i] = joined_bytes(nibbles, octet / 2 * 4, 4, word_at(run, 6, i % 2 * 4), 2 * octet);
  }
}

// iq4_xs: scale, the top two bits of eight scales, their low nibbles, and runs like iq4_nl's.
void fetch_iq4_xs(inout Run run, BlockStart block, uint part) {
  load_two_words(run, 0, block, 0);
  load_two_words(run, 2, block, 8 + 16 * part);
  load_two_words(run, 4, block, 16 + 16 * part);
}

void unpack_iq4_xs(inout Codes codes, Run run, uint part) {
  uint part_scale = run.words[1] >> (4 * part) & 15u | run.words[0] >> (12 + 2 * part) & 0x30u;
  codes.scales = vec4(half_at(run, 0, 0) * float(int(part_scale) - 32));
  unpack_nibbles(codes, run, 8);
}
