// The pass of a depthwise convolution. m counts the filters, and n the pixels of all images.
CONSTANT(64, X_TYPE, 0)
CONSTANT(65, X_ALIGNED, 0)  // A thread's inputs start on a multiple of as many as it loads at once.
CONSTANT(66, W_TYPE, 0)

BEGIN_ARGUMENTS
ADDRESS(x)
ADDRESS(w)
#include "output/arguments.inc"
END_ARGUMENTS
