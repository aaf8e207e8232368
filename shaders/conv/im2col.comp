#version 460
#extension GL_GOOGLE_include_directive : require
// Writes every window out, as the matrix [group][k][pixel of all images]. A thread has TILE_K of
// the k of one pixel.
#include "common/prelude.glsl"
#include "conv/loader.glsl"

void main() {
  uint across = divide_up(args.ldc, THREADS);
  uint along = divide_up(args.k_end, TILE_K);
  uint pixel = workgroup_number() % across * THREADS + gl_LocalInvocationID.x;
  uint first = workgroup_number() / across % along * TILE_K;
  if (pixel >= args.ldc) return;
  enter_batch(workgroup_number() / (across * along), 0);
  Row window = locate_row(B, pixel);
  uvec2 columns = advance(args.out_, tile.batch, args.stride_c, INPUT_TYPE);
  uint bits[TILE_K];
  [[unroll]] for (uint i = 0; i < TILE_K; ++i) bits[i] = load_element_bits(B, window, first + i);
  [[unroll]] for (uint i = 0; i < TILE_K; ++i) {
    uint k = first + i;
    if (k < args.k_end) store_bits(INPUT_TYPE, columns, k * args.ldc + pixel, bits[i]);
  }
}
