// The pass that sorts the slots of `ids` into tiles.
CONSTANT(64, TILE_M, 16)
CONSTANT(65, GRAIN, 16)  // An expert's rows are shared out to its tiles in multiples of this.

BEGIN_ARGUMENTS
ADDRESS(ids)
ADDRESS(table)
WORD(slots)
END_ARGUMENTS
