// The named values that constants take.

// Element types, as in onegpu::DType.
VALUE(F32, 0)
VALUE(F16, 1)
VALUE(BF16, 2)
VALUE(S8, 3)
VALUE(U8, 4)
VALUE(S32, 5)
VALUE(Q4_0, 6)
VALUE(Q4_1, 7)
VALUE(Q5_0, 8)
VALUE(Q5_1, 9)
VALUE(Q8_0, 10)
VALUE(Q2_K, 11)
VALUE(Q3_K, 12)
VALUE(Q4_K, 13)
VALUE(Q5_K, 14)
VALUE(Q6_K, 15)
VALUE(IQ4_NL, 16)
VALUE(MXFP4, 17)

// Layouts. An operand is seen as rows of k terms, and is read in chunks of 16 bytes.
VALUE(ALONG_K, 0)       // k is contiguous, and so is a chunk.
VALUE(ALONG_ROWS, 1)    // The rows are contiguous, and so is a chunk.
VALUE(ACROSS_ROWS, 2)   // The rows are contiguous, but a chunk is gathered along k.
VALUE(CHUNK_PLANES, 3)  // Packed as [chunk of k][plane][row].
VALUE(FRAGMENTS, 4)     // Packed as the matrix units' fragments.
VALUE(IMAGE_TAPS, 5)    // A row is an output pixel, gathered from an NCHW image.
VALUE(IMAGE_PLANES, 6)  // The same from padded images, packed as [8 channels][plane][pixel].

// The orders in which loops/schedules.glsl overlaps loading with multiplying.
VALUE(SIMPLE, 0)
VALUE(TWO_BANKS, 1)
VALUE(OVERLAPPED, 2)
VALUE(OVERLAPPED_LATE_FETCH, 3)
VALUE(SHORT, 4)
VALUE(SHORT_LATE_FETCH, 5)

// What a bias has one value for.
VALUE(NO_BIAS, 0)
VALUE(PER_COLUMN, 1)
VALUE(PER_ROW, 2)

// What the tables row_scaling and column_scaling mean for a sum.
VALUE(UNSCALED, 0)
VALUE(SCALED_SUMS, 1)    // Ranges. Stores the outputs whose inputs suit scaling, and undoes it.
VALUE(REPAIRED_SUMS, 2)  // Ranges. Stores all the other outputs.
VALUE(FACTORS, 3)        // The f32 scales of integer inputs.
