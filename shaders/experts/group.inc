// The pass that sorts the slots of `ids` into tiles.
CONSTANT(64, TILE_M, 16)

BEGIN_ARGUMENTS
ADDRESS(ids)
ADDRESS(table)
WORD(slots)
END_ARGUMENTS
