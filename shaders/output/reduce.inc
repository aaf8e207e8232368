// The pass that adds up the slices of a product.
CONSTANT(64, QUADS, 32)  // Of outputs, side by side in a workgroup.

BEGIN_ARGUMENTS
ADDRESS(partial_sums)
#include "output/arguments.inc"
WORD(slices)
END_ARGUMENTS
