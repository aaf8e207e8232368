// Constants 50 and 51.
CONSTANT(50, SLICE_LANES, 1)      // Threads that share the slices of four outputs.
CONSTANT(51, MAXIMA_IN_BASE_2, 0)  // The scores were multiplied by log2(e).
