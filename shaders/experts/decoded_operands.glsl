// Operands whose B is block-quantised, for the loops that take the terms of f32 weights in their
// order. Dense products write such weights out first, but that would read every expert. Here a
// run is unpacked anew for each quad.
#include "gemm/operands.glsl"
#include "blocks/blocks.glsl"

#define one_of(four, i) (i < 2 ? (i == 0 ? four.x : four.y) : (i == 2 ? four.z : four.w))

// `k` is a multiple of 4.
uvec4 decode_quad(Row row, uint k) {
  View view = view_of(B);
  view.address = advance(view.address, row.offset);
  // The inverse of octet_k(). The runs of a span take turns, each with so many octets.
  const uint SPAN_RUNS = RUN_SPAN / RUN_WEIGHTS, TOGETHER = 4 / SPAN_RUNS;
  uint place = k % RUN_SPAN / 8;
  uint run = k / RUN_SPAN * SPAN_RUNS + place / TOGETHER % SPAN_RUNS;
  uint octet = place / 4 * TOGETHER + place % TOGETHER;
  Codes codes = unpack_run(fetch_run_or_zeros(view, 0, run), run);

  // The quad moves to the front. Indexing by a variable would move the codes out of registers.
  uvec4 words = k % 8 == 0 ? uvec4(codes.quads[0], codes.quads[2], codes.quads[4], codes.quads[6])
                           : uvec4(codes.quads[1], codes.quads[3], codes.quads[5], codes.quads[7]);
  codes.quads[0] = one_of(words, octet);
  codes.shifts.x = one_of(codes.shifts, octet);
  codes.scales.x = one_of(codes.scales, octet);
  codes.minimums.x = one_of(codes.minimums, octet);
  return floatBitsToUint(weights_of(codes, 0));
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
