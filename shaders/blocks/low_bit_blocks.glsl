// The decoders of the types with one scale a block, and levels from -1 to 1 or 2.

void set_one_scale(inout Codes codes, float scale) {
  codes.scales = vec4(scale);
  codes.bias = 1.0;
  codes.bits = 2;
}

// q1_0: scale, 128 signs.
void fetch_q1_0(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 1, block, 0);
  load_words(run, 1, 2, block, 4 * part);
}

void unpack_q1_0(inout Codes codes, Run run) {
  set_one_scale(codes, half_at(run, 0, 0));
  uint signs = word_at(run, 1, 2);
  [[unroll]] for (uint i = 0; i < 8; ++i) codes.quads[i] = 2 * bits_as_bytes(signs >> (4 * i));
}

// q2_0: scale, and a byte for each four neighbours.
void fetch_q2_0(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 1, block, 0);
  load_words(run, 1, 3, block, 8 * part);
}

void unpack_q2_0(inout Codes codes, Run run) {
  set_one_scale(codes, half_at(run, 0, 0));
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    uint twice = byte_of(word_at(run, 1, 2 + i / 4 * 4), i % 4) * 0x1001u;
    codes.quads[i] = twice | twice << 6;
  }
}

// tq2_0: 64 bytes of codes, of which each 32 hold 128 weights; scale.
void fetch_tq2_0(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 1, block, 64);
  load_words(run, 1, 3, block, 8 * part);
}

void unpack_tq2_0(inout Codes codes, Run run) {
  set_one_scale(codes, half_at(run, 0, 0));
  [[unroll]] for (uint i = 0; i < 8; ++i) codes.quads[i] = word_at(run, 1, i % 2 * 4);
  codes.shifts = uvec4(0, 2, 4, 6);
}

// tq1_0: each byte is a fraction with five digits in base 3. 32 bytes hold the first five runs, a
// digit for each. 16 bytes hold the next five halves of a run, and 4 bytes the last half. Then
// comes the scale.
void fetch_tq1_0(inout Run run, BlockStart block, uint part) {
  load_words(run, 0, 5, block, part < 5 ? 0 : 32);
  load_words(run, 5, 5, block, part < 5 ? 16 : 32);
  load_words(run, 10, 2, block, 48);
}

uint power_of_three(uint exponent) { return exponent < 4 ? byte_of(0x1b090301u, exponent) : 81; }

// Of each byte, the digit that `power` brings to the front.
uint ternary_digits(uint word, uint power) {
  uvec2 fractions = (uvec2(word, word >> 8) & 0x00ff00ffu) * power & 0x00ff00ffu;
  return 3 * fractions.x >> 8 & 0x00ff00ffu | 3 * fractions.y & 0xff00ff00u;
}

void unpack_tq1_0(inout Codes codes, Run run, uint part) {
  set_one_scale(codes, widen(F16, field_at(run, 11, 52), 0));
  uint first = power_of_three(part < 5 ? part : 2 * (part - 5));
  uint second = part < 5 ? first : 3 * first;
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    codes.quads[i] = ternary_digits(word_at(run, 0, 4 * i), first);
    codes.quads[4 + i] = ternary_digits(part < 7 ? word_at(run, 5, 4 * i) : word_at(run, 10, 0),
                                        part < 7 ? second : power_of_three(i));
  }
}
