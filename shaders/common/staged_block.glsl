// A block of an operand in shared memory, as matrix units load it. It keeps the direction of its
// chunks, and each line has one chunk of padding, so that eight lines fall into different banks.

#define STAGED_CHUNKS(rows, k, planes, order) \
  (order == TERM_BY_TERM ? k * (rows / CHUNK + 1) : rows * (k / CHUNK * planes + 1))

uint line_of(Block block) {
  return (block.order == TERM_BY_TERM ? block.rows : block.k * block.planes) / CHUNK + 1;
}

uint staged_index(Block block, Place place) {
  if (block.order == TERM_BY_TERM) return place.k * line_of(block) + place.row / CHUNK;
  return place.row * line_of(block) + place.plane * (block.k / CHUNK) + place.k / CHUNK;
}

// A fragment of the block that lies at `start` in the shared array `chunks`.
#define LOAD_STAGED(fragment, chunks, start, block, place, K_CONTIGUOUS, ROWS_CONTIGUOUS) \
  {                                                                                       \
    Block loaded = block;                                                                 \
    uint at = start + staged_index(loaded, place);                                        \
    uint line = line_of(loaded);                                                          \
    if (loaded.order == TERM_BY_TERM) {                                                   \
      coopMatLoad(fragment, chunks, at, line, ROWS_CONTIGUOUS);                           \
    } else {                                                                              \
      coopMatLoad(fragment, chunks, at, line, K_CONTIGUOUS);                              \
    }                                                                                     \
  }
#define LOAD_STAGED_A(fragment, chunks, start, block, place) \
  LOAD_STAGED(fragment, chunks, start, block, place, ROW_MAJOR, COLUMN_MAJOR)
#define LOAD_STAGED_B(fragment, chunks, start, block, place) \
  LOAD_STAGED(fragment, chunks, start, block, place, COLUMN_MAJOR, ROW_MAJOR)
