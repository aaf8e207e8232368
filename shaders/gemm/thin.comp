#version 460
#extension GL_GOOGLE_include_directive : require
// A product with few rows or few columns on matrix units. The subgroups share k out, and each loads
// both operands straight into fragments. So small tiles fill the device with no second pass, and
// the loads in flight are not limited by the shared memory.
#include "common/matrix_prelude.glsl"
#include "gemm/operands.glsl"
#include "loops/matrix_parts.glsl"

const uint ROWS_AT_ONCE = SUBGROUP / 4;
uint lane_row() { return gl_SubgroupInvocationID / 4; }
uint lane_in_row() { return gl_SubgroupInvocationID % 4; }

// The subgroups' sums meet in shared memory, a block of each at a time.
const uint BLOCK_M = 16;
const uint BLOCK_N = PART_N % 32 == 0 ? 32 : 16;
const uint BLOCK_LINE = BLOCK_N + 8;
const uint EXCHANGE_ROWS = PART_M > PART_N ? PART_M : PART_N;
const uint OWN_WORDS = BLOCK_M * BLOCK_LINE > 8 * EXCHANGE_ROWS ? BLOCK_M * BLOCK_LINE : 8 * EXCHANGE_ROWS;
// The first member aligns the words as chunks.
struct Memory {
  uvec4 alignment;
  uint words[THREADS / SUBGROUP * OWN_WORDS];
};
shared Memory memory;
#define staged memory.words

#include "common/lane_fragments.glsl"
#include "loaders/lane_quads.glsl"

const uint SLICES_A_QUAD = 16 / FRAGMENT_K;

FragmentSums sums[FRAGMENTS_M][FRAGMENTS_N];

void multiply_in_place(uint quad) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    FragmentA a = a_from_quads(quad_of(A, 2 * i, quad), quad_of(A, 2 * i + 1, quad));
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      FragmentB b = b_from_quads(quad_of(B, 2 * j, quad), quad_of(B, 2 * j + 1, quad));
      sums[i][j] = coopMatMulAdd(a, b, sums[i][j]);
    }
  }
}

void multiply_by_exchange(uint quad) {
  FragmentA a[SLICES_A_QUAD][FRAGMENTS_M];
  [[unroll]] for (uint i = 0; i < A_OWN; ++i) put_in_exchange(i, quad_of(A, i, quad));
  subgroupBarrier();
  [[unroll]] for (uint n = 0; n < SLICES_A_QUAD * FRAGMENTS_M; ++n) {
    uint slice = n / FRAGMENTS_M, i = n % FRAGMENTS_M;
    a[slice][i] = a_from_exchange(i * FRAGMENT_M, slice);
  }
  subgroupBarrier();
  [[unroll]] for (uint j = 0; j < B_OWN; ++j) put_in_exchange(j, quad_of(B, j, quad));
  subgroupBarrier();
  [[unroll]] for (uint n = 0; n < SLICES_A_QUAD * FRAGMENTS_N; ++n) {
    uint slice = n / FRAGMENTS_N, j = n % FRAGMENTS_N;
    FragmentB b = b_from_exchange(j * FRAGMENT_N, slice);
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      sums[i][j] = coopMatMulAdd(a[slice][i], b, sums[i][j]);
    }
  }
  subgroupBarrier();
}

void multiply_round_by_exchange(uint round) {
  multiply_by_exchange(2 * round);
  multiply_by_exchange(2 * round + 1);
}

// Drivers do not unroll a loop that holds a barrier, so the calls are written out.
void multiply_step_by_exchange() {
  multiply_round_by_exchange(0);
  if (ROUNDS > 1) multiply_round_by_exchange(1);
  if (ROUNDS > 2) multiply_round_by_exchange(2);
  if (ROUNDS > 3) multiply_round_by_exchange(3);
}

// Other subgroups multiply while this one waits. Loads that end a turn are all issued together.
void multiply_steps(bool in_place) {
  [[dont_unroll]] for (uint k = tile.k_begin + TILE_K;; k += TILE_K) {
    if (in_place) {
      [[unroll]] for (uint quad = 0; quad < 2 * ROUNDS; ++quad) multiply_in_place(quad);
    } else {
      multiply_step_by_exchange();
    }
    if (k >= tile.k_end) break;
    fetch_step(k);
  }
}

// `corner` is the block's place in the fragments.
void stage_block(uvec2 corner) {
  // Indexing the sums by a variable would move them out of registers.
  [[unroll]] for (uint n = 0; n < FRAGMENTS_M * FRAGMENTS_N; ++n) {
    uint i = n / FRAGMENTS_N, j = n % FRAGMENTS_N;
    uvec2 place = uvec2(i * FRAGMENT_M, j * FRAGMENT_N);
    uvec2 within = uvec2(place.x % BLOCK_M, place.y % BLOCK_N);
    uint at = gl_SubgroupID * OWN_WORDS + within.x * BLOCK_LINE + within.y;
    if (place - within == corner) coopMatStore(sums[i][j], staged, at, BLOCK_LINE, ROW_MAJOR);
  }
}

void store_block(uvec2 corner) {
  const uint PARTS = PARTS_M * PARTS_N;
  [[unroll]] for (uint first = 0; first < PARTS * BLOCK_M * BLOCK_N; first += THREADS) {
    uint n = first + gl_LocalInvocationID.x;
    if (n >= PARTS * BLOCK_M * BLOCK_N) continue;
    uint part = n / (BLOCK_M * BLOCK_N);
    uvec2 within = uvec2(n / BLOCK_N % BLOCK_M, n % BLOCK_N);
    float sum = 0.0;
    [[unroll]] for (uint layer = 0; layer < PARTS_K; ++layer) {
      uint start = (layer * PARTS + part) * OWN_WORDS;
      sum += uintBitsToFloat(staged[start + within.x * BLOCK_LINE + within.y]);
    }
    uint row = part % PARTS_M * PART_M + row_at(corner.x + within.x, A_RUN);
    uint column = part / PARTS_M * PART_N + row_at(corner.y + within.y, B_RUN);
    store_sum(output_row(tile.row + row), output_column(tile.column + column), floatBitsToUint(sum));
  }
}

void main() {
  locate_tile();
  fetch_step(tile.k_begin);
  [[unroll]] for (uint n = 0; n < FRAGMENTS_M * FRAGMENTS_N; ++n) {
    sums[n / FRAGMENTS_N][n % FRAGMENTS_N] = FragmentSums(0.0);
  }
  if (fragments_keep_in_place()) multiply_steps(true);
  else multiply_steps(false);

  const uint BLOCKS_ACROSS = PART_N / BLOCK_N;
  [[dont_unroll]] for (uint block = 0; block < PART_M / BLOCK_M * BLOCKS_ACROSS; ++block) {
    uvec2 corner = uvec2(block / BLOCKS_ACROSS * BLOCK_M, block % BLOCKS_ACROSS * BLOCK_N);
    barrier();
    stage_block(corner);
    barrier();
    store_block(corner);
  }
}
