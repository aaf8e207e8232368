// A subgroup's sums. Which lane holds which is the driver's secret, so they are stored by way of
// the includer's shared array, `staged`.
#include "common/output.glsl"

FragmentSums sums[FRAGMENTS_M][FRAGMENTS_N];

void clear_sums() {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) sums[i][j] = FragmentSums(0.0);
  }
}

// Neighbouring lanes store neighbouring quads, or elements where the output's quads are unaligned.
void store_patch(uint start, uvec2 origin) {
  const uint SPAN = OUTPUT_ALIGNED != 0 ? 4 : 1;
  const uint ACROSS = PATCH_N / SPAN;
  for (uint first = 0; first < FRAGMENT_M * ACROSS; first += SUBGROUP) {
    uint row = (first + gl_SubgroupInvocationID) / ACROSS;
    uint column = (first + gl_SubgroupInvocationID) % ACROSS * SPAN;
    if (FRAGMENT_M * ACROSS % SUBGROUP != 0 && row >= FRAGMENT_M) continue;
    uint at = start + row * PATCH_LINE + column / 4;
    if (OUTPUT_ALIGNED != 0) {
      store_sums(origin.x + row, origin.y + column, uintBitsToFloat(staged[at]));
    } else {
      store_sum(origin.x + row, origin.y + column, uintBitsToFloat(staged[at][column % 4]));
    }
  }
}

void store_all_sums() {
  const uint ACROSS = PATCH_N / FRAGMENT_N;
  uint start = gl_SubgroupID * FRAGMENT_M * PATCH_LINE;
  uvec2 origin = uvec2(tile.row, tile.column) + part_origin();
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; j += ACROSS) {
      [[unroll]] for (uint f = 0; f < ACROSS; ++f) {
        coopMatStore(sums[i][j + f], staged, start + f * FRAGMENT_N / 4, PATCH_LINE, ROW_MAJOR);
      }
      subgroupBarrier();
      store_patch(start, origin + uvec2(i * FRAGMENT_M, j * FRAGMENT_N));
      subgroupBarrier();
    }
  }
}
