// Fetches the operands' next tile into registers. The tile's chunks are dealt out to the threads
// so that neighbouring threads read neighbouring memory.

const uint K_CHUNKS = TILE_K / CHUNK;
const uint MOST_ROWS = TILE_M > TILE_N ? TILE_M : TILE_N;
const uint MOST_TURNS = (MOST_ROWS * K_CHUNKS * PLANES + THREADS - 1) / THREADS;

struct Place {
  uint row, k, plane;  // Of a chunk's first element, within the tile.
};

Row fetch_rows[2][MOST_TURNS];
uvec4 fetched[DEEP_FETCH + 1][2][MOST_TURNS];

uint tile_rows(uint side) { return side == A ? TILE_M : TILE_N; }
uint tile_chunks(uint side) { return tile_rows(side) * K_CHUNKS * PLANES; }

// Whether this thread has a chunk in that turn; known at compile time but for a last short turn.
bool has_turn(uint side, uint turn) {
  if ((turn + 1) * THREADS <= tile_chunks(side)) return true;
  return turn * THREADS < tile_chunks(side) &&
         turn * THREADS + gl_LocalInvocationID.x < tile_chunks(side);
}

// (number % width, number / width) for number = turn * THREADS + thread, written so that the
// compiler sees a constant difference between one thread's turns.
uvec2 deal(uint turn, uint thread, uint width) {
  uint first = turn * THREADS;
  if (THREADS % width == 0) return uvec2(thread % width, thread / width + first / width);
  if (width % THREADS == 0) return uvec2(thread + first % width, first / width);
  return uvec2((first + thread) % width, (first + thread) / width);
}

// Eight threads store to shared memory at a time. Where they span several short rows, rows
// K_CHUNKS apart fall into different banks.
uint spread_over_banks(uint thread) {
  if (K_CHUNKS != 2 && K_CHUNKS != 4) return thread;
  uint together = 8 / K_CHUNKS;
  uint row = thread / K_CHUNKS % 8;
  row = row % together * K_CHUNKS + row / together;
  return thread / (8 * K_CHUNKS) * (8 * K_CHUNKS) + row * K_CHUNKS + thread % K_CHUNKS;
}

Place place_of(uint side, uint turn) {
  uint thread = gl_LocalInvocationID.x;
  if (layout_of(side) == ALONG_K) {
    uvec2 at = deal(turn, THREADS % 32 == 0 ? spread_over_banks(thread) : thread, K_CHUNKS);
    return Place(at.y, at.x * CHUNK, 0);
  }
  if (layout_of(side) == ALONG_ROWS) {
    uvec2 at = deal(turn, thread, tile_rows(side) / CHUNK);
    return Place(at.x * CHUNK, at.y, 0);
  }
  uvec2 at = deal(turn, thread, tile_rows(side));
  return Place(at.x, at.y / PLANES * CHUNK, at.y % PLANES);
}

void prepare_fetching(uint side, uint first_row) {
  [[unroll]] for (uint turn = 0; turn < MOST_TURNS; ++turn) {
    fetch_rows[side][turn] = locate_row(side, first_row + place_of(side, turn).row);
  }
}

// Past the end, whole tiles fetch the last one again, which spares a test for each chunk.
uint fetchable(uint k) { return WHOLE_K != 0 ? min(k, tile.k_end - TILE_K) : k; }

void fetch(uint side, uint k, uint bank) {
  Step step = locate_step(side, k);
  [[unroll]] for (uint turn = 0; turn < MOST_TURNS; ++turn) {
    if (!has_turn(side, turn)) continue;
    Place place = place_of(side, turn);
    // Past the end, the registers keep what they have; it is never multiplied.
    if (AHEAD == 0 && k >= tile.k_end) continue;
    Row row = fetch_rows[side][turn];
    fetched[bank][side][turn] = load_chunk(side, row, step, place.k, place.plane);
  }
}
