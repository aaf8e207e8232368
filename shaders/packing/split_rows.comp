#version 460
#extension GL_GOOGLE_include_directive : require
// Packs A as blocks/split_layout.glsl says, for tiles of BLOCK_ROWS and slices of BLOCK_K. A
// workgroup takes one row, and a thread the terms that share a scale of the weights.
#include "common/prelude.glsl"
#include "packing/source.glsl"
#include "loaders/only_matrices.glsl"
#include "common/scaling.glsl"
#include "blocks/blocks.inc"
#include "blocks/split_layout.glsl"

const uint OCTETS = SCALE_SPAN / 8;
shared uint row_range[2];

vec4 quads[2 * OCTETS];

void load_group(uint row, uint k) {
  [[unroll]] for (uint i = 0; i < OCTETS; ++i) {
    load_matrix_octet(source(), locate_matrix_row(source(), row), k + 8 * i, quads[2 * i],
                      quads[2 * i + 1]);
  }
}

uvec2 find_range(uint row) {
  if (gl_LocalInvocationID.x == 0) row_range = uint[2](0, 0);
  barrier();
  uvec2 range = uvec2(0);
  for (uint k = gl_LocalInvocationID.x * SCALE_SPAN; k < args.k; k += THREADS * SCALE_SPAN) {
    load_group(row, k);
    [[unroll]] for (uint i = 0; i < SCALE_SPAN; ++i) range = max(range, range_of(quads[i / 4][i % 4]));
  }
  atomicMax(row_range[0], range.x);
  atomicMax(row_range[1], range.y);
  barrier();
  return uvec2(row_range[0], row_range[1]);
}

uvec4[2] halves_of_bits(vec4 first, vec4 second) {
  uvec4 even = floatBitsToUint(vec4(first.xz, second.xz));
  uvec4 odd = floatBitsToUint(vec4(first.yw, second.yw));
  return uvec4[](even >> 16 | odd & 0xffff0000u, even & 0xffffu | odd << 16);
}

void main() {
  matrix_number = workgroup_number() / args.rows;
  uint row = workgroup_number() % args.rows;
  SplitLayout split = SplitLayout(divide_up(args.rows, BLOCK_ROWS) * BLOCK_ROWS, args.target_ld, BLOCK_K);
  uvec2 range = find_range(row);
  bool suits = suits_scaling(range);
  float scale = suits ? power_of_two(scale_exponent(range)) : 1.0;
  if (gl_LocalInvocationID.x == 0) {
    float factor = suits ? power_of_two(-scale_exponent(range)) : 0.0;
    Words(target()).at[factor_word(split, row)] = floatBitsToUint(factor);
  }

  for (uint k = gl_LocalInvocationID.x * SCALE_SPAN; k < split.k; k += THREADS * SCALE_SPAN) {
    load_group(row, k);
    vec4 sums = vec4(0);
    [[unroll]] for (uint i = 0; i < OCTETS; ++i) {
      vec4 first = quads[2 * i].xzyw * scale, second = quads[2 * i + 1].xzyw * scale;
      sums += first + second;
      uvec4 parts[2] = suits ? split_octet(first, second) : halves_of_bits(first, second);
      Chunks(target()).at[part_chunk(split, row, k + 8 * i, 0)] = parts[0];
      Chunks(target()).at[part_chunk(split, row, k + 8 * i, 1)] = parts[1];
    }
    Words(target()).at[sum_word(split, row, k)] = floatBitsToUint(sums.x + sums.y + (sums.z + sums.w));
  }
}
