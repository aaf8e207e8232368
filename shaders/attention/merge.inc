// Constants 48 and 49.
CONSTANT(48, SLICE_LANES, 1)      // Threads that share the slices of four outputs.
CONSTANT(49, MAXIMA_IN_BASE_2, 0)  // The scores were multiplied by log2(e).
