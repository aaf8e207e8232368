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
const uint SPAN = OUTPUT_ALIGNED != 0 ? 4 : 1;
const uint EVEN_SPANS = (PART_N & -PART_N) / SPAN;
const uint LANES_ACROSS = EVEN_SPANS < SUBGROUP ? EVEN_SPANS : SUBGROUP;
const uint LANES_DOWN = SUBGROUP / LANES_ACROSS;

const uint PATCH_TURNS = (FRAGMENT_M + LANES_DOWN - 1) / LANES_DOWN;

void store_patch(uint start, uvec2 origin) {
  uint top = gl_SubgroupInvocationID / LANES_ACROSS;
  for (uint left = 0; left < PART_N; left += LANES_ACROSS * SPAN) {
    uint column = left + gl_SubgroupInvocationID % LANES_ACROSS * SPAN;
    // All are read before the barrier, or each would wait for its own read inside its own test.
    vec4 values[PATCH_TURNS];
    [[unroll]] for (uint turn = 0; turn < PATCH_TURNS; ++turn) {
      uint row = turn * LANES_DOWN + (LANES_DOWN > FRAGMENT_M ? top % FRAGMENT_M : top);
      uint at = start + row * PATCH_LINE + column / 4;
      values[turn] = uintBitsToFloat(SPAN == 4 ? staged[at] : uvec4(staged[at][column % 4]));
    }
    subgroupBarrier();
    Quad quad = output_quad(origin.y + column);
    [[unroll]] for (uint turn = 0; turn < PATCH_TURNS; ++turn) {
      if (LANES_DOWN > FRAGMENT_M && top >= FRAGMENT_M) continue;
      Line row = output_row(origin.x + turn * LANES_DOWN + top);
      if (SPAN == 4) store_sums(row, quad, values[turn]);
      else store_sum(row, quad.at[0], values[turn].x);
    }
  }
}

void store_all_sums() {
  uvec2 origin = uvec2(tile.row, tile.column) + part_origin();
  uint start = gl_SubgroupID * FRAGMENT_M * PATCH_LINE;
  [[dont_unroll]] for (uint number = 0; number < FRAGMENTS_M; ++number) {
    // Indexing the sums by a variable would move them out of registers.
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
        uint at = start + j * FRAGMENT_N / 4;
        if (i == number) coopMatStore(sums[i][j], staged, at, PATCH_LINE, ROW_MAJOR);
      }
    }
    subgroupBarrier();
    store_patch(start, origin + uvec2(number * FRAGMENT_M, 0));
  }
}
