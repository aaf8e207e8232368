// Convolution's operand loader. A is the weights, a matrix. A row of B is the window of one output
// pixel, counted through all images, and the batch is the groups.
#include "common/tile.glsl"
#include "common/matrix_operand.glsl"

const uint TAPS = KERNEL_H * KERNEL_W;

// Coordinates left of or above the image wrap around, so one comparison finds both borders.
Row locate_row(uint side, uint row) {
  if (side == A) return locate_matrix_row(side, row);
  uint existing = min(row, args.n - 1);
  uint image = existing / PIXELS;
  uint y = existing % PIXELS / OUT_W * STRIDE_H - PAD_TOP;
  uint x = existing % OUT_W * STRIDE_W - PAD_LEFT;
  uint image_size = (B_LAYOUT == IMAGE_PLANES ? 1 : GROUPS * CHANNELS) * HEIGHT * WIDTH;
  return Row(image * image_size + y * WIDTH + x, y, x);
}

uvec2 tap_shift(uint tap) {
  return uvec2(tap % KERNEL_W * DILATION_W, tap / KERNEL_W * DILATION_H);
}

uint load_element_bits(uint side, Row row, uint k) {
  if (side == A) return load_matrix_bits(side, row, k);
  uvec2 shift = tap_shift(k % TAPS);
  uint index = row.offset + ((k / TAPS * HEIGHT + shift.y) * WIDTH + shift.x);
  bool inside = all(bvec3(within_k(k), row.y + shift.y < HEIGHT, row.x + shift.x < WIDTH));
  uint bits = 0;
  if (inside) bits = load_bits(INPUT_TYPE, tile.b, index);
  return bits;
}

// k runs over (TAP_DEPTH channels, tap, channel), and the padding is in the planes.
uint packed_index(uint k) {
  uvec2 shift = tap_shift(k / TAP_DEPTH % TAPS);
  uint channel = k / TAP_DEPTH / TAPS * TAP_DEPTH + k % TAP_DEPTH;
  return channel / 8 * PLANES * args.ldb + shift.y * WIDTH + shift.x;
}

// Where a tile has one tap, the threads differ only in their channels.
Step locate_step(uint side, uint k) {
  if (side == A) return locate_matrix_step(side, k);
  return Step(k, TAP_DEPTH == TILE_K ? advance(tile.b, 16 * packed_index(k)) : tile.b);
}

uvec4 load_chunk(uint side, Row row, Step step, uint own_k, uint plane) {
  if (side == A) return load_matrix_chunk(side, row, step, own_k, plane);
  uint k = step.k + own_k;
  uvec4 chunk = uvec4(0);
  if (B_LAYOUT == IMAGE_PLANES) {
    uint index = TAP_DEPTH == TILE_K ? own_k / 8 * PLANES * args.ldb : packed_index(k);
    if (within_k(k)) chunk = InputChunks(step.address).at[index + plane * args.ldb + row.offset];
  } else {
    [[unroll]] for (uint i = 0; i < CHUNK; ++i) {
      insert_element(chunk, i, load_element_bits(side, row, k + i));
    }
  }
  return chunk;
}
