// Constants 24 to 47: from a sum to the stored output.
CONSTANT(24, SUM_TYPE, 0)
CONSTANT(25, OUTPUT_TYPE, 0)
CONSTANT(26, OUTPUT_ALIGNED, 0)  // Four columns are one aligned store.
CONSTANT(29, ONE_LAYER, 0)  // No batch and no slices, so the addresses are the arguments themselves.
CONSTANT(30, WHOLE_M, 0)    // No thread has a row beyond the last.
CONSTANT(31, WHOLE_N, 0)
CONSTANT(32, SCALING, 0)
CONSTANT(33, ROWS_BATCHED, 0)  // Each matrix of the batch has its own rows' biases and scaling.
CONSTANT(34, COLUMNS_BATCHED, 0)
CONSTANT(35, READS_C, 0)
CONSTANT(36, BIAS, 0)
CONSTANT(37, RESIDUAL, 0)
CONSTANT(38, ACTIVATION, 0)
CONSTANT(39, ACTIVATION_FIRST, 0)  // The bits of a float.
CONSTANT(40, ACTIVATION_SECOND, 0)
