// Operands whose B is block-quantised, for the loops that take the terms of f32 weights in their
// order. Dense products write such weights out first, but that would read every expert. Here a
// run is unpacked anew for each quad.
#include "gemm/operands.glsl"
#include "blocks/blocks.glsl"

// `k` is a multiple of 4.
uvec4 decode_quad(Row row, uint k) {
  View view = view_of(B);
  view.address = advance(view.address, row.offset);
  uint run = 0, octet = 0;
  [[unroll]] for (uint i = 0; i < RUN_SPAN / 8; ++i) {
    if (octet_k(i / 4, i % 4) != k % RUN_SPAN / 8 * 8) continue;
    run = k / RUN_SPAN * (RUN_SPAN / RUN_WEIGHTS) + i / 4;
    octet = i % 4;
  }
  Codes codes = unpack_run(fetch_run_or_zeros(view, 0, run), run);
  vec4 weights = vec4(0);
  [[unroll]] for (uint quad = 0; quad < 8; ++quad) {
    if (quad == 2 * octet + k / 4 % 2) weights = weights_of(codes, quad);
  }
  return floatBitsToUint(weights);
}

uvec4 load_or_decode_chunk(uint side, Row row, Step step, uint own_k, uint plane) {
  if (side == A) return load_chunk(A, row, step, own_k, plane);
  return decode_quad(row, step.k + own_k);
}

uint load_or_decode_bits(uint side, Row row, uint k) {
  if (side == A) return load_element_bits(A, row, k);
  return decode_quad(row, k & ~3u)[k % 4];
}

#define B_TYPE F32
#define type_of(side) (side == A ? A_TYPE : B_TYPE)
#define load_chunk load_or_decode_chunk
#define load_element_bits load_or_decode_bits
#undef locate_tile
#define locate_tile() if (!locate_routed_tile()) return; prepare_decoding()
