#version 460
#extension GL_GOOGLE_include_directive : require
// Packs the fragments of one operand: the rows of one part, by TILE_K. The operand is
// given as both A and B, and SIDE says which kind of fragment it is to become.
#include "common/matrix_prelude.glsl"
#include "gemm/loader.glsl"
#include "common/matrix_staging.glsl"
#include "common/packed_fragments.glsl"

const uint FRAGMENT_ROWS = SIDE == A ? FRAGMENT_M : FRAGMENT_N;
const uint ROWS = SIDE == A ? TILE_M : TILE_N;
const uint FRAGMENTS = ROWS / FRAGMENT_ROWS;
const uint ALL_FRAGMENTS = FRAGMENTS * TILE_K / FRAGMENT_K;

void main() {
  // ldc is the length of k, padded with zeros.
  uvec2 block = locate_block(ROWS, TILE_K, args.ldc);
  prepare_fetching(SIDE, block.x);
  fetch(SIDE, block.y, 0);
  stage(SIDE, 0);
  barrier();

  Chunks packed = Chunks(advance(args.out_, tile.batch, args.stride_c, F16));
  uint start = (block.x * args.ldc + block.y * ROWS) / 8 + gl_SubgroupInvocationID;
  [[unroll]] for (uint first = 0; first < ALL_FRAGMENTS; first += THREADS / SUBGROUP) {
    uint number = first + gl_SubgroupID;
    if (ALL_FRAGMENTS % (THREADS / SUBGROUP) != 0 && number >= ALL_FRAGMENTS) continue;
    Place place = Place(number % FRAGMENTS * FRAGMENT_ROWS, number / FRAGMENTS * FRAGMENT_K, 0);
    uvec4 chunk = SIDE == A ? pack_a(staged_a(place)) : pack_b(staged_b(place));
    if (block.y + place.k < args.ldc) packed.at[start + number * SUBGROUP] = chunk;
  }
}
