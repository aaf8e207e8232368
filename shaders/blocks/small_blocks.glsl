// The decoders of the types with 32 weights a block, whose run is one whole block, and of nvfp4.

void fetch_small_block(inout Run run, BlockStart block) {
  load_words(run, 0, (BLOCK_BYTES + 3) / 4, block, 0);
}

// Sixteen bytes hold the first 16 codes in their low nibbles, and the others in their high ones.
void unpack_nibbles(inout Codes codes, Run run, uint byte) {
  [[unroll]] for (uint i = 0; i < 8; ++i) codes.quads[i] = word_at(run, 0, byte + i % 4 * 4);
  codes.bits = 4;
  codes.shifts = uvec4(0, 0, 4, 4);
}

// Bit i of the word is the fifth bit of code i. The product moves four bits a byte apart.
void add_fifth_bits(inout Codes codes, uint word) {
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    uint fifth_bits = bitfieldExtract(word, int(4 * i), 4) * 0x02040810u;
    codes.quads[i] = joined_bytes(codes.quads[i], i / 4 * 4, 4, fifth_bits, 4);
  }
  codes.bits = 5;
  codes.shifts = uvec4(0);
}

// q4_0 and iq4_nl: scale, nibbles.
void unpack_q4_0(inout Codes codes, Run run) {
  codes.scales = vec4(half_at(run, 0, 0));
  codes.bias = 8.0;
  unpack_nibbles(codes, run, 2);
}

// Scale, fifth bits, nibbles.
void unpack_q5_0(inout Codes codes, Run run) {
  codes.scales = vec4(half_at(run, 0, 0));
  codes.bias = 16.0;
  unpack_nibbles(codes, run, 6);
  add_fifth_bits(codes, word_at(run, 0, 2));
}

void unpack_scale_and_minimum(inout Codes codes, Run run) {
  codes.scales = vec4(widen(F16, run.words[0], 0));
  codes.minimums = vec4(widen(F16, run.words[0], 1));
}

// Scale, minimum, nibbles.
void unpack_q4_1(inout Codes codes, Run run) {
  unpack_scale_and_minimum(codes, run);
  unpack_nibbles(codes, run, 4);
}

// Scale, minimum, fifth bits, nibbles.
void unpack_q5_1(inout Codes codes, Run run) {
  unpack_scale_and_minimum(codes, run);
  unpack_nibbles(codes, run, 8);
  add_fifth_bits(codes, run.words[1]);
}

// Scale, signed bytes.
void unpack_q8_0(inout Codes codes, Run run) {
  codes.scales = vec4(half_at(run, 0, 0));
  codes.bias = 128.0;
  codes.bits = 8;
  [[unroll]] for (uint i = 0; i < 8; ++i) codes.quads[i] = word_at(run, 0, 2 + 4 * i) ^ 0x80808080u;
}

// An exponent, nibbles. The scale is 2^(exponent - 128), for codes of twice their e2m1 value.
void unpack_mxfp4(inout Codes codes, Run run) {
  uint exponent = bitfieldExtract(run.words[0], int(8 * run.skew), 8);
  codes.scales = vec4(uintBitsToFloat(exponent < 2 ? 0x200000u << exponent : (exponent - 1) << 23));
  unpack_nibbles(codes, run, 1);
}

// nvfp4 has two runs: four scales, and for each of them 8 bytes with 16 codes.
void fetch_nvfp4(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 1, block, 0);
  load_words(run, 1, 4, block, 4 + 16 * part);
}

// Half of an unsigned e4m3, which is 2^8 times the f16 with the same bits. ggml takes NaN as 0.
float nvfp4_scale(uint byte) { return byte == 0x7f ? 0.0 : 128.0 * widen(F16, byte << 7 & 0x3f80u, 0); }

void unpack_nvfp4(inout Codes codes, Run run, uint part) {
  uint scales = run.words[0] >> (16 * part);
  codes.scales = vec2(nvfp4_scale(byte_of(scales, 0)), nvfp4_scale(byte_of(scales, 1))).xxyy;
  [[unroll]] for (uint i = 0; i < 8; ++i) codes.quads[i] = run.words[1 + i / 4 * 2 + i % 2];
  codes.bits = 4;
  codes.shifts = uvec4(0, 4, 0, 4);
}
