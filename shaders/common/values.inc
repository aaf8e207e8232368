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
VALUE(IQ4_XS, 18)
VALUE(IQ3_S, 19)
VALUE(IQ3_XXS, 20)
VALUE(IQ2_S, 21)
VALUE(IQ2_XS, 22)
VALUE(IQ2_XXS, 23)
VALUE(IQ1_S, 24)
VALUE(IQ1_M, 25)
VALUE(NVFP4, 26)
VALUE(Q1_0, 27)
VALUE(Q2_0, 28)
VALUE(TQ1_0, 29)
VALUE(TQ2_0, 30)
VALUE(TYPE_COUNT, 31)

// An operand is seen as rows of k terms, and is read in chunks of 16 bytes. Its layout has two
// fields: the order, which says how the chunks lie, and the kind, which says what a row is.
VALUE(ORDER_FIELD, 0x0f)
VALUE(KIND_FIELD, 0xf0)

// Orders.
VALUE(ALONG_K, 0)       // k is contiguous, and so is a chunk.
VALUE(ALONG_ROWS, 1)    // The rows are contiguous, and so is a chunk.
VALUE(ACROSS_ROWS, 2)   // The rows are contiguous, but a chunk is gathered along k.
VALUE(CHUNK_PLANES, 3)  // Packed as [chunk of k][plane][row].
VALUE(FRAGMENTS, 4)     // Packed as the matrix units' fragments.
VALUE(RUN_QUADS, 7)     // Packed for block-quantised weights, by packing/quads.comp.

// Kinds. All but the first are views into a convolution's tensors, in one of the first three orders.
// An unaligned one is gathered along k.
VALUE(MATRIX, 0x00)
VALUE(WINDOWS, 0x10)         // A row is a window, counted through all images.
VALUE(PACKED_WINDOWS, 0x20)  // The same from padded images, packed as [8 channels][plane][pixel].
VALUE(WINDOW_TERMS, 0x30)    // A row is one term of every window, and k counts the windows.
VALUE(FILTERS, 0x40)         // A row is a filter, with its terms in the order of the windows'.
VALUE(CHANNEL_PIXELS, 0x50)  // A row is a channel of NCHW images, which lie ld apart.

// Which side of a product has a convolution's windows, if its sums are pixels.
VALUE(NO_PIXELS, 0)
VALUE(PIXEL_COLUMNS, 1)
VALUE(PIXEL_ROWS, 2)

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
