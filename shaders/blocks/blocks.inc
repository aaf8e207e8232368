// Constants 12 to 23: a block type, as its row of type_table has it, and how its blocks are read.
CONSTANT(16, BLOCK_TYPE, 6)
CONSTANT(17, BLOCK_WEIGHTS, 32)
CONSTANT(18, BLOCK_BYTES, 18)
CONSTANT(19, RUN_SPAN, 32)  // The stretch of k over which one run's weights are spread.
CONSTANT(20, ROWS_ALIGNED, 0)  // Every row starts on a multiple of 16 bytes.
CONSTANT(21, STAGES_BLOCKS, 0)  // A tile of blocks goes through shared memory; see raw_tile.glsl.
CONSTANT(22, LINEAR_CODES, 1)
CONSTANT(23, CODE_BOOK_WORDS, 0)
CONSTANT(15, SCALES_IN_F16, 1)
CONSTANT(12, SCALE_SPAN, 32)
CONSTANT(13, HAS_MINIMUMS, 0)
CONSTANT(14, E2M1_CODES, 0)
