// Writes an operand as chunk planes, [chunk of k][plane][row], or along k, as
// [row][four chunks of k][plane][chunk]. It is copied as it is, or rounded to a 16-bit type, or
// scaled and split into a high and a low f16.
#include "common/scaling.glsl"

const uint TARGET_CHUNK = CHUNK_OF(TARGET_TYPE);
// The chunks of the source that make one of the target.
const uint PIECES = TARGET_CHUNK / SOURCE_CHUNK;

uvec2 stored_range(uint index) { return SCALES != 0 ? InputPairs(args.ranges).at[index] : uvec2(0); }

// Rows that do not suit scaling come out as nonsense, which reaches only their own sums.
void store_planes(uint row, uint k_chunk, uvec4 pieces[PIECES], uvec2 range) {
  Chunks planes = Chunks(target());
  uint index = k_chunk * TARGET_PLANES * args.target_ld + row;
  uint plane_step = args.target_ld;
  if (TARGET_ORDER == ALONG_K) {
    index = row * (args.target_ld / TARGET_CHUNK) + k_chunk / 4 * 4 * TARGET_PLANES + k_chunk % 4;
    plane_step = 4;
  }
  if (SOURCE_TYPE == TARGET_TYPE && SCALES == 0) {
    planes.at[index] = pieces[0];
    return;
  }
  vec4 first = widen_quad(SOURCE_TYPE, pieces[0]);
  vec4 second = widen_quad(SOURCE_TYPE, PIECES == 2 ? pieces[PIECES - 1] : pieces[0].zwzw);
  if (SCALES != 0) {
    first *= power_of_two(scale_exponent(range));
    second *= power_of_two(scale_exponent(range));
  }
  if (TARGET_PLANES == 1) {
    planes.at[index] = narrow_octet(TARGET_TYPE, first, second);
    return;
  }
  uvec4 parts[2] = split_octet(first, second);
  planes.at[index] = parts[0];
  planes.at[index + plane_step] = parts[1];
}
