// A tile of blocks, copied to shared memory as it is stored. Lanes that fetched their own runs would
// touch many cache lines with each load; the copy takes whole chunks, in the order of memory.
// The includer needs OTHER_CHUNKS of the same memory while it holds no tile.
#define STAGED_AS_WORDS
#include "blocks/blocks.inc"

// A step is a whole number of blocks. Where it may start inside a chunk, it touches one more.
const uint STEP_BYTES = TILE_K / BLOCK_WEIGHTS * BLOCK_BYTES;
const uint STEP_ALIGNMENT = ROWS_ALIGNED == 0 ? 1 : STEP_BYTES & -STEP_BYTES;
const uint MOST_SKEW = STEP_ALIGNMENT < 16 ? 16 - STEP_ALIGNMENT : 0;
const uint RAW_CHUNKS = (MOST_SKEW + STEP_BYTES + 15) / 16;
const uint RAW_LINE = RAW_CHUNKS | 1;  // Odd, so that rows fall into different banks.
const uint RAW_TURNS = (TILE_N * RAW_CHUNKS + THREADS - 1) / THREADS;
const uint TILE_CHUNKS = STAGES_BLOCKS != 0 ? TILE_N * RAW_LINE : 0;

// Blocks are read by words. The first member aligns those as chunks.
struct AlignedWords {
  uvec4 alignment;
  uint words[4 * (TILE_CHUNKS > OTHER_CHUNKS ? TILE_CHUNKS : OTHER_CHUNKS)];
};
shared AlignedWords shared_memory;
#define staged shared_memory.words

#include "blocks/narrowing.glsl"

// For each of a thread's turns: a byte of the matrix, and a chunk of the tile.
uint raw_sources[RAW_TURNS], raw_targets[RAW_TURNS];
uvec4 raw_chunks[RAW_TURNS];
uint last_raw_chunk;

// Counted from the chunk in which the matrix starts.
uint first_byte_of(uint row) {
  uint start = min(row, args.n - 1) * args.ldb + tile.b.x % 16;
  return ROWS_ALIGNED != 0 ? start & ~15u : start;
}

// A thread that has nothing to do in a turn loads the last chunk again. Under a test, the driver
// would wait for all the loads at once.
void prepare_raw_tiles() {
  [[unroll]] for (uint turn = 0; turn < RAW_TURNS; ++turn) {
    uint number = min(turn * THREADS + gl_LocalInvocationID.x, TILE_N * RAW_CHUNKS - 1);
    uint row = number / RAW_CHUNKS, chunk = number % RAW_CHUNKS;
    raw_sources[turn] = first_byte_of(tile.column + row) + 16 * chunk;
    raw_targets[turn] = row * RAW_LINE + chunk;
  }
  last_raw_chunk = (first_byte_of(args.n - 1) + args.k_end / BLOCK_WEIGHTS * BLOCK_BYTES - 1) / 16;
}

void fetch_raw_tile(uint k) {
  InputChunks chunks = InputChunks(tile.b & uvec2(~15u, ~0u));
  uint step_start = k / TILE_K * STEP_BYTES;
  [[unroll]] for (uint turn = 0; turn < RAW_TURNS; ++turn) {
    raw_chunks[turn] = chunks.at[min((raw_sources[turn] + step_start) / 16, last_raw_chunk)];
  }
}

void stage_raw_tile() {
  [[unroll]] for (uint turn = 0; turn < RAW_TURNS; ++turn) {
    if (!has_turn(TILE_N * RAW_CHUNKS, turn)) continue;
    [[unroll]] for (uint i = 0; i < 4; ++i) staged[4 * raw_targets[turn] + i] = raw_chunks[turn][i];
  }
}

// Of the staged step, which starts at k. `row` and `number` count within the tile.
Run staged_run(uint row, uint k, uint number) {
  uint skew = (first_byte_of(tile.column + row) + k / TILE_K * STEP_BYTES) % 16;
  BlockStart first = BlockStart(uvec2(4 * row * RAW_LINE, 0), MOST_SKEW == 0 ? 0 : skew, true);
  Run run = empty_run();
  if (within_k(view_of(B), k + number * RUN_WEIGHTS)) run = load_run_of(first, number);
  return run;
}
