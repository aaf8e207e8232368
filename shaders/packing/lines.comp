#version 460
#extension GL_GOOGLE_include_directive : require
// Copies k lines of `rows` elements that lie too far apart for an index of 32 bits, and pads each
// with zeros to whole chunks. A thread has one chunk.
#include "common/prelude.glsl"
#include "packing/packing.inc"

const uint CHUNK = CHUNK_OF(SOURCE_TYPE);

uvec4 gather_chunk(uvec2 line, uint first) {
  uvec4 chunk = uvec4(0);
  [[unroll]] for (uint e = 0; e < CHUNK; ++e) {
    if (first + e >= args.rows) continue;
    chunk[e * 4 / CHUNK] |= load_bits(SOURCE_TYPE, line, first + e) << (e * 128 / CHUNK % 32);
  }
  return chunk;
}

void main() {
  uint chunks_a_line = args.target_ld / CHUNK;
  uint workgroups = divide_up(chunks_a_line * args.k, THREADS);
  uint matrix = workgroup_number() / workgroups;
  uint index = workgroup_number() % workgroups * THREADS + gl_LocalInvocationID.x;
  if (index >= chunks_a_line * args.k) return;

  uvec2 source = advance(args.source, matrix, args.source_stride, SOURCE_TYPE);
  uvec2 line = advance(source, index / chunks_a_line, args.source_ld, SOURCE_TYPE);
  uint place = index % chunks_a_line;
  Chunks(advance(args.target, matrix, args.target_stride, SOURCE_TYPE)).at[index] =
      SOURCE_ALIGNED != 0 ? InputChunks(line).at[place] : gather_chunk(line, place * CHUNK);
}
