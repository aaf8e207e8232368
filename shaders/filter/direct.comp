#version 460
#extension GL_GOOGLE_include_directive : require
// One thread a pixel, which reads each of its taps from memory. It runs on every device.
#include "filter/prelude.glsl"

void main() {
  ivec2 at = tile_origin() + ivec2(thread_number() % TILE_X, thread_number() / TILE_X);
  if (at.x >= args.width || at.y >= args.height) return;
  vec4 sum = empty_sum();
  for (int row = 0; row < TAPS_Y; ++row) {
    vec4 row_sum = start_row(sum);
    for (int column = 0; column < TAPS_X; ++column) {
      uint word = load_pixel(at.x + column - RADIUS_X, at.y + row - RADIUS_Y);
      row_sum = accumulate(row_sum, row_weight(row, column), channels(word));
    }
    sum = finish_row(sum, row, row_sum);
  }
  store_pixel(at.x, at.y, sum);
}
