#version 460
#extension GL_GOOGLE_include_directive : require
// Packs NCHW images into chunk planes, with their padding written out. A thread has eight channels
// of one pixel. The rows are the pixels of all packed images, and the batch is the groups.
#include "common/prelude.glsl"
#include "packing/source.glsl"
#include "packing/planes.glsl"
#include "packing/packed_channels.glsl"

const uint PACKED_H = (OUT_H - 1) * STRIDE_H + (KERNEL_H - 1) * DILATION_H + 1;
const uint PACKED_W =
    FOLDED != 0 ? OUT_W : (OUT_W - 1) * STRIDE_W + (KERNEL_W - 1) * DILATION_W + 1;

void main() {
  uint block = workgroup_number() % CHANNEL_BLOCKS;
  uint group = workgroup_number() / CHANNEL_BLOCKS % GROUPS;
  uint pixel = workgroup_number() / (CHANNEL_BLOCKS * GROUPS) * THREADS + gl_LocalInvocationID.x;
  if (pixel >= args.rows) return;
  matrix_number = group;
  uint image = pixel / (PACKED_H * PACKED_W);
  uint y = pixel / PACKED_W % PACKED_H - PAD_TOP;
  uint left = pixel % PACKED_W * (FOLDED != 0 ? STRIDE_W : 1) - PAD_LEFT;

  uvec4 pieces[PIECES];
  [[unroll]] for (uint i = 0; i < PIECES; ++i) pieces[i] = uvec4(0);
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    uint channel = (block * 8 + i) / FOLD;
    uint x = left + (block * 8 + i) % FOLD * DILATION_W;
    uint index = ((image * GROUPS * CHANNELS + channel) * HEIGHT + y) * WIDTH + x;
    uint bits = 0;
    if (all(lessThan(uvec3(channel, y, x), uvec3(CHANNELS, HEIGHT, WIDTH)))) {
      bits = load_bits(SOURCE_TYPE, source().address, index);
    }
    insert_element(SOURCE_TYPE, pieces[i / SOURCE_CHUNK], i % SOURCE_CHUNK, bits);
  }
  store_planes(pixel, block, pieces, stored_range(image));
}
