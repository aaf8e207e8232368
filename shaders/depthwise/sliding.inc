// The block of outputs that a thread of the sliding depthwise kernel has.
CONSTANT(67, PART_M, 4)
CONSTANT(68, PART_N, 4)
CONSTANT(69, HIDDEN_ZERO, 0)   // Zeros come from the arguments, so that no compiler folds them.
CONSTANT(70, WHOLE_WINDOW, 0)  // Unless 0, a thread first reads all its inputs, so many a load.
