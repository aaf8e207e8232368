// Weights for integer dot products: each level is a byte, and too large by a bias.

int byte_bias(Codes codes) { return LINEAR_CODES != 0 ? int(codes.bias) : 128; }

shared uint e2m1_levels[16];

// All threads of the workgroup call this, and a barrier follows it.
void prepare_byte_levels() {
  uint code = gl_LocalInvocationID.x;
  if (E2M1_CODES == 0 || code >= 16) return;
  uint doubled = 0xc8643210u >> (code % 8 * 4) & 15u;
  e2m1_levels[code] = code < 8 ? 128 + doubled : 128 - doubled;
}

uint level_of(uint code) { return E2M1_CODES != 0 ? e2m1_levels[code] : code_book[code]; }

// Twice a magnitude is its code, and more from 5 on: 6, 8 and 12. That takes eight codes at once.
uint computed_e2m1_levels(uint word, uint shift) {
  uint beyond_four = word & (word >> 2 & 0x11111111u) * 3;
  uint doubled = (word & 0x77777777u) + beyond_four + (beyond_four & 2 * beyond_four);
  return biased_levels(bits_of_bytes(doubled, shift, 4), bits_of_bytes(word, shift + 3, 1));
}

uint byte_levels(Codes codes, uint quad) {
  // Computing half of the levels, and looking up the others, keeps both kinds of unit busy.
  if (E2M1_CODES != 0 && quad % 2 == 0) {
    return computed_e2m1_levels(codes.quads[quad], codes.shifts[quad / 2]);
  }
  uint bytes = plain_codes(codes, quad);
  if (LINEAR_CODES != 0) return bytes;
  return level_of(byte_of(bytes, 0)) + (level_of(byte_of(bytes, 1)) << 8) +
         (level_of(byte_of(bytes, 2)) << 16) + (level_of(byte_of(bytes, 3)) << 24);
}
