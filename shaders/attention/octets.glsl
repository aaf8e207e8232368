// Reads Q, K and V eight elements at a time. An octet is fetched, and only later decoded, so that
// a loop can work while it is on its way. K and V can have two different block types, which is why
// these decoders take the type as a parameter, unlike those of blocks/.

// A tensor from some line on.
struct Lines {
  uint type;
  uint elements;  // Of a line.
  uint bytes;
  uvec2 address;
};

Lines query_line(uint row) {
  return Lines(Q_TYPE, HEAD_DIM, HEAD_DIM * size_of(Q_TYPE),
               advance(args.q, line_of_row(tile.kv_head, row), HEAD_DIM, Q_TYPE));
}

Lines key_lines(uint first_key) {
  return Lines(K_TYPE, HEAD_DIM, K_LINE_BYTES,
               advance(args.k, line_of_key(tile.kv_head, first_key), K_LINE_BYTES, U8));
}

Lines value_lines(uint first_key) {
  return Lines(V_TYPE, VALUE_DIM, V_LINE_BYTES,
               advance(args.v, line_of_key(tile.kv_head, first_key), V_LINE_BYTES, U8));
}

// Dense elements as they lie, or one a word if the lines are not whole octets. Of a block, `low`
// has two bytes of codes in each word, and `high` the scale, the minimum and 16 fifth bits.
struct Octet {
  uvec4 low, high;
};

bool has_blocks(Lines lines) {
  return lines.type == F32 ? false : lines.type == F16 ? false : lines.type != BF16;
}
bool has_minimum(uint type) { return type == Q4_1 ? true : type == Q5_1; }
bool has_fifth_bits(uint type) { return type == Q5_0 ? true : type == Q5_1; }

// Only the blocks of mxfp4 have an odd size.
uint two_bytes(Lines lines, uint byte) {
  if (lines.type != MXFP4) return load_bits(F16, lines.address, byte / 2);
  return load_bits(U8, lines.address, byte) | load_bits(U8, lines.address, byte + 1) << 8;
}

// A block ends with its codes: 32 bytes, or 16 whose low nibbles come first.
Octet fetch_from_block(Lines lines, uint line, uint octet) {
  uint block_bytes = lines.bytes / divide_up(lines.elements, 32);
  uint code_bytes = lines.type == Q8_0 ? 32 : 16;
  uint start = line * lines.bytes + octet / 4 * block_bytes;
  uint codes = start + block_bytes - code_bytes;
  Octet fetched = Octet(uvec4(0), uvec4(two_bytes(lines, start), 0, 0, 0));
  [[unroll]] for (uint pair = 0; pair < 4; ++pair) {
    fetched.low[pair] = two_bytes(lines, codes + 8 * octet % code_bytes + 2 * pair);
  }
  if (has_minimum(lines.type)) fetched.high.y = two_bytes(lines, start + 2);
  if (has_fifth_bits(lines.type)) fetched.high.z = two_bytes(lines, codes - 4 + (octet & 2));
  return fetched;
}

// Beyond the end of the line, its last octet is read again.
Octet fetch_octet(Lines lines, uint line, uint wanted) {
  uint octet = min(wanted, (lines.elements - 1) / 8);
  if (has_blocks(lines)) return fetch_from_block(lines, line, octet);
  Octet fetched = Octet(uvec4(0), uvec4(0));
  if (lines.elements % 8 == 0) {
    uint chunk = line * (lines.bytes / 16) + octet * (size_of(lines.type) / 2);
    fetched.low = InputChunks(lines.address).at[chunk];
    if (lines.type == F32) fetched.high = InputChunks(lines.address).at[chunk + 1];
    return fetched;
  }
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    uvec2 elements = line * lines.elements + min(8 * octet + uvec2(i, i + 4), lines.elements - 1);
    fetched.low[i] = load_bits(lines.type, lines.address, elements.x);
    fetched.high[i] = load_bits(lines.type, lines.address, elements.y);
  }
  return fetched;
}

// A level is the whole number that a block's scale multiplies. It is kept in a byte, plus this.
float level_bias(uint type) {
  return type == Q4_0 ? 8 : type == Q5_0 ? 16 : has_minimum(type) ? 0 : 128;
}

uint iq4_level(uint code) {
  uvec2 eight = code < 8 ? uvec2(0x3f2d1801u, 0x766a5d4fu) : uvec2(0xa6998d81u, 0xf1d9c5b5u);
  return bitfieldExtract((code & 4) == 0 ? eight.x : eight.y, int(8 * (code % 4)), 8);
}

// Twice the value of the code.
uint e2m1_level(uint code) {
  uint size = bitfieldExtract(0xc8643210u, int(4 * (code % 8)), 4);
  return code < 8 ? 128 + size : 128 - size;
}

// Two levels, one in each half of the word.
uint level_pair(uint type, Octet fetched, uint octet, uint pair) {
  uint bytes = fetched.low[pair] | fetched.low[pair] << 8;
  if (type == Q8_0) return bytes & 0x00ff00ffu ^ 0x00800080u;
  uint codes = bytes >> (octet % 4 / 2 * 4) & 0x000f000fu;
  if (type == IQ4_NL) return iq4_level(codes & 15) | iq4_level(codes >> 16) << 16;
  if (type == MXFP4) return e2m1_level(codes & 15) | e2m1_level(codes >> 16) << 16;
  if (!has_fifth_bits(type)) return codes;
  uint bits = bitfieldExtract(fetched.high.z, int(octet % 2 * 8 + 2 * pair), 2);
  return codes | (bits << 4 | bits << 19) & 0x00100010u;
}

float block_scale(uint type, Octet fetched) {
  if (type != MXFP4) return widen(F16, fetched.high.x, 0);
  uint exponent = fetched.high.x & 0xffu;
  return uintBitsToFloat(exponent < 2 ? 0x200000u << exponent : (exponent - 1) << 23);
}

// Each is the very f32 that ggml gives. Converting an integer is slow, so a level becomes the last
// places of 2^23.
vec4 decode_block_quad(uint type, Octet fetched, uint octet, uint quad) {
  uvec2 pairs = uvec2(level_pair(type, fetched, octet, 2 * quad),
                      level_pair(type, fetched, octet, 2 * quad + 1));
  uvec4 levels = uvec4(pairs & 0xffu, pairs >> 16).xzyw;
  precise vec4 values = uintBitsToFloat(levels | 0x4b000000u) - (8388608.0 + level_bias(type));
  values *= block_scale(type, fetched);
  if (has_minimum(type)) values += widen(F16, fetched.high.y, 0);
  return values;
}

// The first or the second half of an octet, with zeros beyond the end of the line.
vec4 decode_quad(Lines lines, uint octet, Octet fetched, uint quad) {
  uvec4 words = quad == 0 ? fetched.low : fetched.high;
  vec4 values;
  if (has_blocks(lines)) {
    values = decode_block_quad(lines.type, fetched, octet, quad);
  } else if (lines.type == F32) {
    values = uintBitsToFloat(words);
  } else if (lines.elements % 8 == 0) {
    values = widen_quad(lines.type, quad == 0 ? fetched.low : fetched.low.zwzw);
  } else {
    values = widen_quad(lines.type, (words.xz | words.yw << 16).xyxy);
  }
  uvec4 elements = 8 * octet + (lines.elements % 8 == 0 ? uvec4(0) : 4 * quad + uvec4(0, 1, 2, 3));
  return mix(vec4(0), values, lessThan(elements, uvec4(lines.elements)));
}
