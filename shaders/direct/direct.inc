// A pass of a convolution whose groups have few channels. A thread has a run of neighbouring
// filters and blocks of windows, and a workgroup has RUNS runs side by side.
CONSTANT(64, X_TYPE, 0)
CONSTANT(65, OTHER_TYPE, 0)  // Of the weights or, for their gradient, of the sums' other factor.
CONSTANT(66, PART_M, 4)      // The lines and the columns of a block.
CONSTANT(67, PART_N, 4)
CONSTANT(68, RUN, 4)
CONSTANT(69, RUNS, 1)
CONSTANT(70, GROUP_FILTERS, 1)  // With 1, each filter of a run reads a channel of its own.
CONSTANT(71, OTHER_ALIGNED, 0)  // A run of the other factor is one load.
// The kernel rows that a thread has in registers at a time: all of a plane, or one. These rows of
// one channel are a band.
CONSTANT(72, BAND_ROWS, 1)

BEGIN_ARGUMENTS
ADDRESS(x)
ADDRESS(other)
#include "output/arguments.inc"
WORD(other_stride)  // From one group to the next.
WORD(blocks)        // Of all images.
WORD(turns)         // For the gradient: the blocks that a thread takes.
END_ARGUMENTS
