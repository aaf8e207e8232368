#version 460
#extension GL_GOOGLE_include_directive : require
// Packs A for hopper/blocks.cu as the very bytes of its stages: [tile][stage][row][64 bytes]. A stage
// has one octet of each of a step's four runs. A thread has one row of one stage.
#include "common/prelude.glsl"
#include "packing/source.glsl"
#include "loaders/only_matrices.glsl"
#include "blocks/blocks.inc"

const uint STEP = 128;
const uint ROWS_AT_ONCE = THREADS / 4;

// A run is two groups of 16 terms, which lie half a span apart.
uint term_of(uint run, uint octet) {
  const uint APART = RUN_SPAN / 2;
  return 16 * run / APART * RUN_SPAN + 16 * run % APART + octet / 2 * APART + octet % 2 * 8;
}

void main() {
  uint steps = args.target_ld / STEP;
  uint down = divide_up(args.rows, BLOCK_ROWS) * (BLOCK_ROWS / ROWS_AT_ONCE);
  matrix_number = workgroup_number() / (steps * down);
  uint step = workgroup_number() % steps;
  uint row = workgroup_number() / steps % down * ROWS_AT_ONCE + gl_LocalInvocationID.x / 4;
  uint stage = gl_LocalInvocationID.x % 4;

  uvec4 octets[4];
  [[unroll]] for (uint run = 0; run < 4; ++run) {
    vec4 low, high;
    load_matrix_octet(source(), locate_matrix_row(source(), row), STEP * step + term_of(run, stage),
                      low, high);
    octets[run] = narrow_octet(TARGET_TYPE, low, high);
  }
  uint line = ((row / BLOCK_ROWS * steps + step) * 4 + stage) * BLOCK_ROWS + row % BLOCK_ROWS;
  [[unroll]] for (uint word = 0; word < 4; ++word) {
    // Swizzled as wgmma reads it.
    Chunks(target()).at[4 * line + (word ^ row / 2 % 4)] =
        uvec4(octets[0][word], octets[1][word], octets[2][word], octets[3][word]);
  }
}
