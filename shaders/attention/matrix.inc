// Constants 40 to 47: how the subgroups of matrix.comp share a step, and its shared memory.
CONSTANT(40, PART_N, 32)         // Keys of a subgroup.
CONSTANT(41, VALUE_PARTS, 1)     // Subgroups that have the same scores, and share V's columns.
CONSTANT(42, FETCHES_AHEAD, 0)   // K and V are both on their way for a whole step.
CONSTANT(43, STAGED_CHUNKS, 1024)
CONSTANT(44, TRIES_IN_PLACE, 1)  // See weights.glsl.
CONSTANT(45, EXPERIMENT, 0)
