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

Lines key_lines(uint step) {
  return Lines(K_TYPE, HEAD_DIM, K_LINE_BYTES,
               advance(args.k, line_of_key(tile.kv_head, step * TILE_N), K_LINE_BYTES, U8));
}

Lines value_lines(uint step) {
  return Lines(V_TYPE, VALUE_DIM, V_LINE_BYTES,
               advance(args.v, line_of_key(tile.kv_head, step * TILE_N), V_LINE_BYTES, U8));
}

// Of a key of the step. Beyond the last key lies poison, so that one is read again.
uint line_in_step(uint step, uint key) {
  return min(key, args.keys - 1 - step * TILE_N) * LINES_A_KEY;
}

// Dense elements as they lie, or one a word if the lines are not whole octets. Of a block, the
// words around eight bytes of codes, around its scale, and around its fifth bits.
struct Octet {
  uvec4 low, high;
};

bool has_blocks(Lines lines) {
  return lines.type == F32 ? false : lines.type == F16 ? false : lines.type != BF16;
}
bool has_fifth_bits(uint type) { return type == Q5_0 ? true : type == Q5_1; }

// In bytes from the word around the address. A block ends with its codes, four octets of them.
struct BlockPlace {
  uint scale, fifth_bits, codes;
};

BlockPlace place_in_block(Lines lines, uint line, uint octet) {
  uint block_bytes = lines.bytes / divide_up(lines.elements, 32);
  uint start = lines.address.x % 4 + line * lines.bytes + octet / 4 * block_bytes;
  uint code_bytes = lines.type == Q8_0 ? 32 : 16;
  uint codes = start + block_bytes - code_bytes;
  return BlockPlace(start, codes - 4 + octet % 4, codes + 8 * octet % code_bytes);
}

// Beyond the end of the line, its last octet is read again.
Octet fetch_octet(Lines lines, uint line, uint wanted) {
  uint octet = min(wanted, (lines.elements - 1) / 8);
  Octet fetched = Octet(uvec4(0), uvec4(0));
  if (has_blocks(lines)) {
    BlockPlace at = place_in_block(lines, line, octet);
    InputWords words = InputWords(word_around(lines.address));
    fetched.low = uvec4(words.at[at.codes / 4], words.at[at.codes / 4 + 1],
                        words.at[(at.codes + 7) / 4], words.at[at.scale / 4]);
    if (has_fifth_bits(lines.type)) fetched.high.x = words.at[at.fifth_bits / 4];
  } else if (lines.elements % 8 == 0) {
    uint chunk = line * (lines.bytes / 16) + octet * size_of(lines.type) / 2;
    fetched.low = InputChunks(lines.address).at[chunk];
    if (lines.type == F32) fetched.high = InputChunks(lines.address).at[chunk + 1];
  } else {
    [[unroll]] for (uint i = 0; i < 8; ++i) {
      uint element = line * lines.elements + min(8 * octet + i, lines.elements - 1);
      if (i < 4) fetched.low[i % 4] = load_bits(lines.type, lines.address, element);
      else fetched.high[i % 4] = load_bits(lines.type, lines.address, element);
    }
  }
  return fetched;
}

// Converting an integer is slow, so it becomes the last places of 2^23.
vec4 less_bias(uvec4 codes, float bias) {
  precise vec4 levels = uintBitsToFloat(codes | 0x4b000000u) - (8388608.0 + bias);
  return levels;
}

// The levels of iq4_nl, plus 128, in a byte each.
uint iq4_level(uint code) {
  uvec2 eight = code < 8 ? uvec2(0x3f2d1801u, 0x766a5d4fu) : uvec2(0xa6998d81u, 0xf1d9c5b5u);
  return bitfieldExtract((code & 4) == 0 ? eight.x : eight.y, int(8 * (code % 4)), 8);
}

// Twice the value of an e2m1 code, plus 128.
uint e2m1_level(uint code) {
  uint size = bitfieldExtract(0xc8643210u, int(4 * (code % 8)), 4);
  return code < 8 ? 128 + size : 128 - size;
}

// The whole numbers that the scale multiplies, from a word with a code in each byte.
vec4 levels_of(uint type, uint word) {
  uvec4 codes = uvec4(word) >> uvec4(0, 8, 16, 24) & 0xffu;
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    if (type == IQ4_NL) codes[i] = iq4_level(codes[i]);
    if (type == MXFP4) codes[i] = e2m1_level(codes[i]);
  }
  float bias = type == Q4_0 ? 8 : type == Q5_0 ? 16 : type == Q4_1 ? 0 : type == Q5_1 ? 0 : 128;
  return less_bias(codes, bias);
}

// Each is the very f32 that ggml gives.
vec4 decode_block_quad(uint type, Octet fetched, BlockPlace at, uint octet, uint quad) {
  uint skew = 8 * (at.codes % 4);
  uint word = fetched.low[quad] >> skew | (fetched.low[quad + 1] << 1) << (31 - skew);
  word = type == Q8_0 ? word ^ 0x80808080u : word >> (octet % 4 / 2 * 4) & 0x0f0f0f0fu;
  if (has_fifth_bits(type)) {
    uint bits = bitfieldExtract(fetched.high.x, int(8 * (at.fifth_bits % 4) + 4 * quad), 4);
    word |= bits * 0x02040810u & 0x10101010u;  // The product moves the four bits a byte apart.
  }
  uint head = fetched.low.w >> (8 * (at.scale % 4));
  float scale = widen(F16, head, 0);
  if (type == MXFP4) {
    uint exponent = head & 0xffu;
    scale = uintBitsToFloat(exponent < 2 ? 0x200000u << exponent : (exponent - 1) << 23);
  }
  precise vec4 values = levels_of(type, word) * scale;
  if (type == Q4_1 ? true : type == Q5_1) values += widen(F16, head, 1);
  return values;
}

// The first or the second half of an octet, with zeros beyond the end of the line.
vec4 decode_quad(Lines lines, uint line, uint octet, Octet fetched, uint quad) {
  uvec4 words = quad == 0 ? fetched.low : fetched.high;
  vec4 values;
  if (has_blocks(lines)) {
    values = decode_block_quad(lines.type, fetched, place_in_block(lines, line, octet), octet, quad);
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
