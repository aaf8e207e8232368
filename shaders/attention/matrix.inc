// Constants 40 to 48: how the subgroups of matrix.comp share a step, and its shared memory.
CONSTANT(40, PART_N, 32)        // Keys of a subgroup.
CONSTANT(41, VALUE_PARTS, 1)    // Subgroups that have the same scores, and share V's columns.
CONSTANT(42, FETCHES_AHEAD, 0)  // K and V are both on their way for a whole step.
CONSTANT(43, HAS_FEW_KEYS, 0)   // Fewer than a step has.
// In chunks of the array `staged`. K starts at 0, and V may overlap it.
CONSTANT(44, V_START, 256)
CONSTANT(45, STEP_CHUNKS, 1024)
CONSTANT(46, STAGED_HEAD_FRAGMENTS, 0)  // The last of Q, which stay there to spare registers.
CONSTANT(47, TRIES_IN_PLACE, 1)         // See fragments.glsl.
CONSTANT(48, IN_LOCKSTEP, 0)            // A subgroup is one vector of a CPU.
