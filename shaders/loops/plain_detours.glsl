// The loop over k of a product that splits f32 within the loop. Where a step's values do not suit
// that, the workgroup makes a detour in plain f32, at about the speed of the family `plain`.
// The includer defines add_split_steps(k), which returns the k of the step that stopped it.

const uint PLAIN_K = 16;  // The terms in one step of a detour.
// `staged` then holds f32 as [k][row of A, then of B], which takes less room than a split step.
const uint PLAIN_LINE = (TILE_M + TILE_N) / 4 + 1;
const uint PLAIN_TURNS = ((TILE_M > TILE_N ? TILE_M : TILE_N) * PLAIN_K / 4 + THREADS - 1) / THREADS;

// Four lanes lie side by side. Each has neighbouring rows, and every fourth quad of their outputs.
const uint LANE_ROWS = (4 * PART_M + SUBGROUP - 1) / SUBGROUP;
const uint LANE_QUADS = PART_N / 16;

Row plain_rows[2][PLAIN_TURNS];
uvec4 plain_chunks[2][PLAIN_TURNS];
vec4 plain_sums[LANE_ROWS * LANE_QUADS];

uint first_lane_row() { return gl_SubgroupInvocationID / 4 * LANE_ROWS % PART_M; }
uint lane_quad(uint j) { return 4 * j + gl_SubgroupInvocationID % 4; }

Block plain_block(uint side) {
  return side == A ? Block(TILE_M, PLAIN_K, 1, 4, A_ORDER) : Block(TILE_N, PLAIN_K, 1, 4, B_ORDER);
}

void prepare_plain(uint side, uint first_row) {
  [[unroll]] for (uint turn = 0; turn < PLAIN_TURNS; ++turn) {
    Place place = place_of(plain_block(side), turn);
    plain_rows[side][turn] = locate_row(side, first_row + place.row);
    move_to_own_terms(side, plain_rows[side][turn], place);
  }
}

void fetch_plain(uint side, uint k) {
  Step step = locate_step(side, WHOLE_K != 0 ? min(k, tile.k_end - PLAIN_K) : k);
  [[unroll]] for (uint turn = 0; turn < PLAIN_TURNS; ++turn) {
    if (!has_turn(plain_block(side), turn)) continue;
    uint own_k = place_of(plain_block(side), turn).k;
    plain_chunks[side][turn] = load_chunk(side, plain_rows[side][turn], step, own_k, 0);
  }
}

void stage_plain(uint side) {
  Block block = plain_block(side);
  [[unroll]] for (uint turn = 0; turn < PLAIN_TURNS; ++turn) {
    if (!has_turn(block, turn)) continue;
    Place place = place_of(block, turn);
    uint at = place.k * PLAIN_LINE + side * (TILE_M / 4) + place.row / 4;
    uvec4 chunk = plain_chunks[side][turn];
    if (block.order == TERM_BY_TERM) {
      staged[at] = chunk;
    } else {
      [[unroll]] for (uint i = 0; i < 4; ++i) staged[at + i * PLAIN_LINE][place.row % 4] = chunk[i];
    }
  }
}

void multiply_plain_term(uint line) {
  uvec2 part = part_origin().xy;
  vec4 columns[LANE_QUADS];
  [[unroll]] for (uint j = 0; j < LANE_QUADS; ++j) {
    columns[j] = uintBitsToFloat(staged[line + (TILE_M + part.y) / 4 + lane_quad(j)]);
  }
  uint top = part.x + first_lane_row();
  [[unroll]] for (uint s = 0; s < LANE_ROWS * LANE_QUADS; ++s) {
    uint i = s / LANE_QUADS;
    // With a constant component, four rows are one load.
    uint bits = LANE_ROWS % 4 == 0 ? staged[line + top / 4 + i / 4][i % 4]
                                   : staged[line + (top + i) / 4][(top + i) % 4];
    plain_sums[s] = fma(vec4(uintBitsToFloat(bits)), columns[s % LANE_QUADS], plain_sums[s]);
  }
}

// They reach the fragments through the patches, a row of fragments at a time.
void add_plain_sums() {
  uint start = gl_SubgroupID * ONE_PATCH;
  barrier();
  [[dont_unroll]] for (uint number = 0; number < FRAGMENTS_M; ++number) {
    [[unroll]] for (uint s = 0; s < LANE_ROWS * LANE_QUADS; ++s) {
      uint row = first_lane_row() + s / LANE_QUADS;
      uint at = start + row % FRAGMENT_M * PATCH_LINE + lane_quad(s % LANE_QUADS);
      if (row / FRAGMENT_M == number) staged[at] = floatBitsToUint(plain_sums[s]);
    }
    subgroupBarrier();
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      FragmentSums products;
      coopMatLoad(products, staged, start + j * FRAGMENT_N / 4, PATCH_LINE, ROW_MAJOR);
      // Indexing the sums by a variable would move them out of registers.
      [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
        if (i == number) sums[i][j] += products;
      }
    }
    subgroupBarrier();
  }
}

void add_plain_steps(uint first_k, uint end_k) {
  const uint AT_ONCE = 4;
  prepare_plain(A, tile.row);
  prepare_plain(B, tile.column);
  fetch_plain(A, first_k);
  fetch_plain(B, first_k);
  [[unroll]] for (uint s = 0; s < LANE_ROWS * LANE_QUADS; ++s) plain_sums[s] = vec4(0);
  [[dont_unroll]] for (uint k = first_k; k < end_k; k += PLAIN_K) {
    barrier();
    stage_plain(A);
    stage_plain(B);
    fetch_plain(A, k + PLAIN_K);
    fetch_plain(B, k + PLAIN_K);
    barrier();
    [[dont_unroll]] for (uint term = 0; term < PLAIN_K; term += AT_ONCE) {
      [[unroll]] for (uint i = 0; i < AT_ONCE; ++i) multiply_plain_term((term + i) * PLAIN_LINE);
    }
  }
  add_plain_sums();
}

// One stray value costs one short detour. While splitting keeps failing the detours grow, so that
// little time goes into trying.
void add_all_steps() {
  const uint SHORTEST_DETOUR = 2 * TILE_K;
  uint detour = 0;
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += detour) {
    uint stop = add_split_steps(k);
    if (stop >= tile.k_end) break;
    detour = stop - k < detour ? 4 * detour : SHORTEST_DETOUR;
    k = stop;
    add_plain_steps(k, min(k + detour, tile.k_end));
  }
}
