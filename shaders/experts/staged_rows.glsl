// Brings a step of the tile's rows into shared memory, in lane order. A line there has one stretch of
// one row. An item is the two chunks that one quad of four lanes makes, or one chunk if it is packed.

const uint STAGED_LINE = STRETCH / CHUNK + 1;
// A fragment of a shorter tile runs on into other lines, whose sums are never stored.
const uint ROW_CHUNKS = ((PARTS_K - 1) * TILE_M + PARTS_M * PART_M) * STAGED_LINE;
const uint BANKS = SCHEDULE == TWO_BANKS ? 2 : 1;
shared uvec4 staged[BANKS * ROW_CHUNKS > PATCH_CHUNKS ? BANKS * ROW_CHUNKS : PATCH_CHUNKS];

const uint ITEMS_A_LINE = ROWS_ARE_PACKED != 0 ? 16 : 8;
const uint ITEMS = TILE_M * PARTS_K * ITEMS_A_LINE;
const uint TURNS = (ITEMS + THREADS - 1) / THREADS;

uint row_starts[TURNS];
uvec4 fetched[TURNS][LANES_A_ROW];

// As (item of the line, stretch, row).
uvec3 item_of(uint turn) {
  uvec2 at = deal(turn, gl_LocalInvocationID.x, THREADS, PARTS_K * ITEMS_A_LINE);
  return uvec3(at.x % ITEMS_A_LINE, at.x / ITEMS_A_LINE, at.y);
}

void prepare_rows() {
  [[unroll]] for (uint turn = 0; turn < TURNS; ++turn) {
    row_starts[turn] = stored_row(A, tile.row + item_of(turn).z) * args.lda;
  }
}

// A thread that has no item in a turn loads the last row's, and beyond k the first terms.
void fetch_rows(uint k) {
  [[unroll]] for (uint turn = 0; turn < TURNS; ++turn) {
    uvec3 item = item_of(turn);
    uint start = k + item.y * STRETCH;
    if (ROWS_ARE_PACKED != 0) {
      fetched[turn][0] = InputChunks(advance(args.a, 2 * k)).at[(row_starts[turn] + item.y * STRETCH) / CHUNK + item.x];
      continue;
    }
    [[unroll]] for (uint lane = 0; lane < LANES_A_ROW; ++lane) {
      uint term = start + quad_k(lane, item.x);
      if (!within_k(view_of(A), term)) term = 0;
      fetched[turn][lane] = load_run(STORED_TYPE, 4, args.a, row_starts[turn] + term);
    }
  }
}

void stage_stored_item(uint at, uint turn, uint k) {
  uvec3 item = item_of(turn);
  uvec2 quads[LANES_A_ROW];
  [[unroll]] for (uint lane = 0; lane < LANES_A_ROW; ++lane) {
    quads[lane] = fetched[turn][lane].xy;
    if (STORED_TYPE != A_TYPE) {
      vec4 values = widen_quad(STORED_TYPE, fetched[turn][lane]);
      quads[lane] = uvec2(narrow_pair(A_TYPE, values.xy), narrow_pair(A_TYPE, values.zw));
    }
    if (!within_k(view_of(A), k + item.y * STRETCH + quad_k(lane, item.x))) quads[lane] = uvec2(0);
  }
  uvec4 first, second;
  in_lane_order(A_TYPE, quads, first, second);
  staged[at + 2 * item.x] = first;
  staged[at + 2 * item.x + 1] = second;
}

void stage_rows(uint bank_start, uint k) {
  [[unroll]] for (uint turn = 0; turn < TURNS; ++turn) {
    if (!has_turn(ITEMS, turn)) continue;
    uvec3 item = item_of(turn);
    uint at = bank_start + (item.y * TILE_M + item.z) * STAGED_LINE;
    if (ROWS_ARE_PACKED != 0) staged[at + item.x] = fetched[turn][0];
    else stage_stored_item(at, turn, k);
  }
}

// Of the subgroup's own part. `slice` counts the fragments of a stretch.
FragmentA staged_fragment(uint bank_start, uint number, uint slice) {
  uvec3 part = part_origin();
  uint line = part.z / STRETCH * TILE_M + part.x + number * FRAGMENT_M;
  FragmentA fragment;
  coopMatLoad(fragment, staged, bank_start + line * STAGED_LINE + slice * FRAGMENT_K / CHUNK,
              STAGED_LINE, ROW_MAJOR);
  return fragment;
}
