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
  bool inside = all(lessThan(uvec3(k, row.y + shift.y, row.x + shift.x),
                             uvec3(tile.k_end, HEIGHT, WIDTH)));
  uint bits = 0;
  if (inside) bits = load_bits(INPUT_TYPE, tile.b, index);
  return bits;
}

uvec4 load_chunk(uint side, Row row, uint k, uint plane) {
  if (side == A) return load_matrix_chunk(side, row, k, plane);
  uvec4 chunk = uvec4(0);
  if (B_LAYOUT == IMAGE_PLANES) {
    // k runs over (block of channels, tap, channel), and the padding is in the planes.
    uvec2 shift = tap_shift(k / CHUNK % TAPS);
    uint index = (k / CHUNK / TAPS * PLANES + plane) * args.ldb + shift.y * WIDTH + shift.x;
    if (k < tile.k_end) chunk = InputChunks(tile.b).at[row.offset + index];
  } else {
    [[unroll]] for (uint i = 0; i < CHUNK; ++i) {
      insert_element(chunk, i, load_element_bits(side, row, k + i));
    }
  }
  return chunk;
}
