#version 460
#extension GL_GOOGLE_include_directive : require
// A product of few rows with block-quantised weights, on matrix units. In each step a lane decodes
// one run of each of its columns, and loads the same terms of its rows of A. The order of k does not
// matter as long as both sides agree, so the next quad of every lane makes the next fragments.
#include "common/matrix_prelude.glsl"
#include "gemm/operands.glsl"
#include "loops/matrix_parts.glsl"

const uint LANES_A_ROW = 4;
const uint ROWS_AT_ONCE = SUBGROUP / LANES_A_ROW;
uint lane_row() { return gl_SubgroupInvocationID / LANES_A_ROW; }
uint lane_in_row() { return gl_SubgroupInvocationID % LANES_A_ROW; }

const uint EXCHANGE_ROWS = PART_M > PART_N ? PART_M : PART_N;
const uint EXCHANGE_CHUNKS = THREADS / SUBGROUP * EXCHANGE_ROWS * 2;
// add_lower_sums() reads half a patch past the last one.
const uint SUMS_CHUNKS = PATCH_CHUNKS + ONE_PATCH / 2;
const uint OTHER_CHUNKS = EXCHANGE_CHUNKS > SUMS_CHUNKS ? EXCHANGE_CHUNKS : SUMS_CHUNKS;
#include "blocks/raw_tile.glsl"
#include "common/lane_fragments.glsl"
#include "loops/matrix_sums.glsl"

// The rows of A and of B that one lane has. A tile may have fewer rows than a fragment.
const uint OWN_ROWS = ((TILE_M < PART_M ? TILE_M : PART_M) + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
const uint OWN_COLUMNS = PART_N / ROWS_AT_ONCE;
const uint SLICES_A_QUAD = LANES_A_ROW * 4 / FRAGMENT_K;

Row a_rows[OWN_ROWS];
// Octets of A are loaded so many ahead, as far as the registers go.
const uint RING = OWN_ROWS > 2 ? 2 : 4;
uvec4 a_octets[RING][OWN_ROWS];
Run runs[OWN_COLUMNS];
Codes codes[OWN_COLUMNS];
uvec2 b_quads[2][OWN_COLUMNS];  // Of one octet.

// Within a step.
uint own_run() { return part_origin().z / RUN_WEIGHTS + lane_in_row(); }
uint own_column(uint j) { return part_origin().y + j * ROWS_AT_ONCE + lane_row(); }

void fetch_weights(uint k) {
  if (STAGES_BLOCKS != 0) {
    fetch_raw_tile(k);
    return;
  }
  [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) {
    runs[j] = fetch_run_or_zeros(view_of(B), tile.column + own_column(j), k / 32 + own_run());
  }
}

// As packing/quads.comp writes it: two chunks for each pair of rows. Past the end of k or of the
// rows, the last are read again.
void fetch_packed_a(uint k, uint octet) {
  uint all_pairs = divide_up(args.m, 2 * ROWS_AT_ONCE) * ROWS_AT_ONCE;
  uint quad = (min(k, args.lda - TILE_K) + part_origin().z) / 16 + 2 * octet;
  InputChunks chunks = InputChunks(advance(tile.a, quad * all_pairs * 64));
  [[unroll]] for (uint i = 0; i < OWN_ROWS; ++i) {
    uint pair = (tile.row + part_origin().x) / 2 + i / 2 * ROWS_AT_ONCE;
    if (WHOLE_M == 0) pair = min(pair, all_pairs - ROWS_AT_ONCE);
    a_octets[octet % RING][i] = chunks.at[(i % 2 * all_pairs + pair) * 4 + gl_SubgroupInvocationID];
  }
}

void fetch_stored_a(uint k, uint octet) {
  Step step = locate_step(A, fetchable(k));
  [[unroll]] for (uint i = 0; i < OWN_ROWS; ++i) {
    a_octets[octet % RING][i] = load_chunk(A, a_rows[i], step, octet_k(own_run(), octet), 0);
  }
}

// The octets are counted on into the next step.
void fetch_a(uint k, uint octet) {
  if (A_LAYOUT == RUN_QUADS) fetch_packed_a(k + octet / 4 * TILE_K, octet % 4);
  else fetch_stored_a(k + octet / 4 * TILE_K, octet % 4);
}

uvec2 a_quad(uint row, uint quad) {
  if (row >= OWN_ROWS) return uvec2(0);
  if (A_LAYOUT == RUN_QUADS) {
    uvec4 chunk = a_octets[quad / 2 % RING][row / 2 * 2 + quad % 2];
    return row % 2 == 0 ? chunk.xz : chunk.yw;
  }
  uvec4 chunk = a_octets[quad / 2 % RING][row];
  return reordered(A_TYPE, quad % 2 == 0 ? chunk.xy : chunk.zw);
}

// Where a lane has one row, a fragment has room for a second. Each then takes half of the row's
// octet, and is multiplied with both halves of the weights' octet. The products that mean something
// are the upper rows of `sums` and the lower rows of `lower_sums`.
FragmentSums lower_sums[FRAGMENTS_N];

void multiply_halves_in_place(uint octet) {
  uvec2 first = a_quad(0, 2 * octet), second = a_quad(0, 2 * octet + 1);
  FragmentA a = a_from_quads(uvec2(first.x, second.x), uvec2(first.y, second.y));
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    uvec4 left = uvec4(b_quads[0][2 * j], b_quads[1][2 * j]);
    uvec4 right = uvec4(b_quads[0][2 * j + 1], b_quads[1][2 * j + 1]);
    sums[0][j] = coopMatMulAdd(a, b_from_quads(left.xz, right.xz), sums[0][j]);
    lower_sums[j] = coopMatMulAdd(a, b_from_quads(left.yw, right.yw), lower_sums[j]);
  }
}

// The lower rows move up by way of shared memory. What comes below them is never stored.
void add_lower_sums() {
  uint start = 4 * gl_SubgroupID * ONE_PATCH;
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    coopMatStore(lower_sums[j], staged, start + j * FRAGMENT_N, 4 * PATCH_LINE, ROW_MAJOR);
  }
  barrier();
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    uint at = start + 4 * ROWS_AT_ONCE * PATCH_LINE + j * FRAGMENT_N;
    coopMatLoad(lower_sums[j], staged, at, 4 * PATCH_LINE, ROW_MAJOR);
    sums[0][j] = sums[0][j] + lower_sums[j];
  }
  barrier();
}

void multiply_in_place(uint quad) {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    FragmentA a = a_from_quads(a_quad(2 * i, quad), a_quad(2 * i + 1, quad));
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      FragmentB b = b_from_quads(b_quads[quad % 2][2 * j], b_quads[quad % 2][2 * j + 1]);
      sums[i][j] = coopMatMulAdd(a, b, sums[i][j]);
    }
  }
}

// The rows that a tile lacks keep what the exchange has; their sums are never stored.
void multiply_by_exchange(uint quad) {
  FragmentA a[SLICES_A_QUAD][FRAGMENTS_M];
  [[unroll]] for (uint i = 0; i < OWN_ROWS; ++i) put_in_exchange(i, a_quad(i, quad));
  subgroupBarrier();
  [[unroll]] for (uint slice = 0; slice < SLICES_A_QUAD; ++slice) {
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      a[slice][i] = a_from_exchange(i * FRAGMENT_M, slice);
    }
  }
  subgroupBarrier();
  [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) put_in_exchange(j, b_quads[quad % 2][j]);
  subgroupBarrier();
  [[unroll]] for (uint slice = 0; slice < SLICES_A_QUAD; ++slice) {
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      FragmentB b = b_from_exchange(j * FRAGMENT_N, slice);
      [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
        sums[i][j] = coopMatMulAdd(a[slice][i], b, sums[i][j]);
      }
    }
  }
  subgroupBarrier();
}

void decode_quad(uint quad) {
  [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) {
    b_quads[quad % 2][j] = narrow_quad(codes[j], quad);
  }
}

// Drivers do not unroll a loop that is this long or holds a barrier, so the calls are written out.
void multiply_octet(uint k, uint octet, bool in_place) {
  decode_quad(2 * octet);
  decode_quad(2 * octet + 1);
  if (!in_place) {
    multiply_by_exchange(2 * octet);
    multiply_by_exchange(2 * octet + 1);
  } else if (OWN_ROWS == 1) {
    multiply_halves_in_place(octet);
  } else {
    multiply_in_place(2 * octet);
    multiply_in_place(2 * octet + 1);
  }
  fetch_a(k, octet + RING);
}

// After the last step comes the last again, since a load under a test may be waited for at once.
uint next_step(uint k) { return k + TILE_K < tile.k_end ? k + TILE_K : k; }

void multiply_steps(bool in_place) {
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    if (STAGES_BLOCKS != 0) {
      if (!in_place) barrier();
      stage_raw_tile();
      barrier();
      fetch_raw_tile(next_step(k));
      [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) {
        runs[j] = staged_run(own_column(j), k, own_run());
      }
      barrier();
    }
    [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) codes[j] = unpack_run(runs[j], own_run());
    if (STAGES_BLOCKS == 0) fetch_weights(next_step(k));
    multiply_octet(k, 0, in_place);
    multiply_octet(k, 1, in_place);
    multiply_octet(k, 2, in_place);
    multiply_octet(k, 3, in_place);
  }
}

void main() {
  locate_tile();
  prepare_raw_tiles();
  fetch_weights(tile.k_begin);
  prepare_decoding();
  [[unroll]] for (uint i = 0; i < OWN_ROWS; ++i) {
    a_rows[i] = locate_row(A, tile.row + part_origin().x + i * ROWS_AT_ONCE + lane_row());
  }
  [[unroll]] for (uint octet = 0; octet < RING; ++octet) fetch_a(tile.k_begin, octet);
  clear_sums();
  if (fragments_keep_in_place()) {
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) lower_sums[j] = FragmentSums(0.0);
    multiply_steps(true);
    if (OWN_ROWS == 1) add_lower_sums();
  } else {
    multiply_steps(false);
    barrier();
  }
  store_all_sums();
}
