// The loader of a view whose rows are a convolution's windows: one for each output pixel, counted
// through all images.
#include "loaders/windows.inc"

const uint TAPS = KERNEL_H * KERNEL_W;

// Coordinates left of or above the image wrap around, so one comparison finds both borders.
Row locate_window(View view, uint row) {
  const uint PIXELS = OUT_H * OUT_W;
  uint existing = min(row, view.rows - 1);
  uint image = existing / PIXELS;
  uint y = existing % PIXELS / OUT_W * STRIDE_H - PAD_TOP;
  uint x = existing % OUT_W * STRIDE_W - PAD_LEFT;
  uint image_size = (view.layout_ == IMAGE_PLANES ? 1 : GROUPS * CHANNELS) * HEIGHT * WIDTH;
  return Row(image * image_size + y * WIDTH + x, y, x);
}

uvec2 tap_shift(uint tap) {
  return uvec2(tap % KERNEL_W * DILATION_W, tap / KERNEL_W * DILATION_H);
}

uint load_window_bits(View view, Row row, uint k) {
  uvec2 shift = tap_shift(k % TAPS);
  uint index = row.offset + ((k / TAPS * HEIGHT + shift.y) * WIDTH + shift.x);
  bool inside = all(bvec3(within_k(view, k), row.y + shift.y < HEIGHT, row.x + shift.x < WIDTH));
  uint bits = 0;
  if (inside) bits = load_bits(view.type, view.address, index);
  return bits;
}

// k runs over (TAP_DEPTH channels, tap, channel), and the padding is in the planes.
uint packed_index(View view, uint k) {
  uvec2 shift = tap_shift(k / TAP_DEPTH % TAPS);
  uint channel = k / TAP_DEPTH / TAPS * TAP_DEPTH + k % TAP_DEPTH;
  return channel / 8 * view.planes * view.ld + shift.y * WIDTH + shift.x;
}

// Where a step has one tap, the threads differ only in their channels.
Step locate_window_step(View view, uint k, bool one_tap) {
  return Step(k, one_tap ? advance(view.address, 16 * packed_index(view, k)) : view.address);
}

uvec4 load_window_chunk(View view, Row row, Step step, uint own_k, uint plane, bool one_tap) {
  uint k = step.k + own_k;
  uvec4 chunk = uvec4(0);
  if (view.layout_ == IMAGE_PLANES) {
    uint index = one_tap ? own_k / 8 * view.planes * view.ld : packed_index(view, k);
    if (within_k(view, k)) {
      chunk = InputChunks(step.address).at[index + plane * view.ld + row.offset];
    }
  } else {
    [[unroll]] for (uint i = 0; i < CHUNK_OF(view.type); ++i) {
      insert_element(view.type, chunk, i, load_window_bits(view, row, k + i));
    }
  }
  return chunk;
}
