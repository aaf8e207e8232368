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

uint byte_levels(Codes codes, uint quad) {
  uint bytes = plain_codes(codes, quad);
  if (LINEAR_CODES != 0) return bytes;
  return level_of(byte_of(bytes, 0)) + (level_of(byte_of(bytes, 1)) << 8) +
         (level_of(byte_of(bytes, 2)) << 16) + (level_of(byte_of(bytes, 3)) << 24);
}
