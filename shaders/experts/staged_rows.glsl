// Brings a step of the tile's rows into shared memory, in lane order. A line there has one stretch of
// one row. A thread loads an item at a time: a chunk if the rows are packed, and otherwise a quad.

const uint STAGED_LINE = STRETCH / CHUNK + 1;
// A fragment of a shorter tile runs on into other lines, whose sums are never stored.
const uint ROW_CHUNKS = ((PARTS_K - 1) * TILE_M + PARTS_M * PART_M) * STAGED_LINE;
shared uvec4 staged[ROW_CHUNKS > PATCH_CHUNKS ? ROW_CHUNKS : PATCH_CHUNKS];

const uint ITEMS_A_LINE = ROWS_ARE_PACKED != 0 ? STRETCH / CHUNK : STRETCH / 4;
const uint ITEMS = TILE_M * PARTS_K * ITEMS_A_LINE;
const uint TURNS = (ITEMS + THREADS - 1) / THREADS;

uint row_starts[TURNS];
uvec4 fetched[TURNS];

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

// Where an item that is not packed lies along k, from the start of the step.
uint term_of(uvec3 item) {
  return item.y * STRETCH + quad_k(item.x % LANES_A_ROW, item.x / LANES_A_ROW);
}

bool is_among(uint rows, uint turn) { return turn * THREADS < rows * PARTS_K * ITEMS_A_LINE; }

// A thread that has no item in a turn loads the last row's, and beyond k the first terms.
void fetch_rows(uint k, uint rows) {
  InputChunks packed = InputChunks(advance(args.a, 2 * k));
  [[unroll]] for (uint turn = 0; turn < TURNS; ++turn) {
    if (!is_among(rows, turn)) continue;
    uvec3 item = item_of(turn);
    if (ROWS_ARE_PACKED != 0) {
      fetched[turn] = packed.at[(row_starts[turn] + item.y * STRETCH) / CHUNK + item.x];
    } else {
      uint term = within_k(view_of(A), k + term_of(item)) ? k + term_of(item) : 0;
      fetched[turn] = load_run(STORED_TYPE, 4, args.a, row_starts[turn] + term);
    }
  }
}

void stage_quad(uint line_start, uvec3 item, uvec4 stored, uint k) {
  uvec2 words = stored.xy;
  if (STORED_TYPE != A_TYPE) {
    vec4 values = widen_quad(STORED_TYPE, stored);
    words = uvec2(narrow_pair(A_TYPE, values.xy), narrow_pair(A_TYPE, values.zw));
  }
  words = within_k(view_of(A), k + term_of(item)) ? reordered(A_TYPE, words) : uvec2(0);
  uint at = line_start + item.x / LANES_A_ROW * 2, lane = item.x % LANES_A_ROW;
  staged[at][lane] = words.x;
  staged[at + 1][lane] = words.y;
}

void stage_rows(uint k, uint rows) {
  [[unroll]] for (uint turn = 0; turn < TURNS; ++turn) {
    if (!is_among(rows, turn) || !has_turn(ITEMS, turn)) continue;
    uvec3 item = item_of(turn);
    uint line_start = (item.y * TILE_M + item.z) * STAGED_LINE;
    if (ROWS_ARE_PACKED != 0) staged[line_start + item.x] = fetched[turn];
    else stage_quad(line_start, item, fetched[turn], k);
  }
}

// Of the subgroup's own part. `slice` counts the fragments of a stretch.
FragmentA staged_fragment(uint number, uint slice) {
  uvec3 part = part_origin();
  uint line = part.z / STRETCH * TILE_M + part.x + number * FRAGMENT_M;
  FragmentA fragment;
  coopMatLoad(fragment, staged, line * STAGED_LINE + slice * FRAGMENT_K / CHUNK,
              STAGED_LINE, ROW_MAJOR);
  return fragment;
}
