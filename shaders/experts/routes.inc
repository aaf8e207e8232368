// Constants 100 to 103: a product of routed experts. A slot is an entry of `ids`, and has one row of C.

// How a workgroup finds the slots that it takes. routes.glsl explains each.
VALUE(OWN_SLOT, 0)
VALUE(SCANNING, 1)
VALUE(FROM_TABLE, 2)
VALUE(MOST_SCANNED_SLOTS, 512)
// A tile's entry in the table is its expert, its number of rows, and then TILE_M slots.
VALUE(ENTRY_HEADER_WORDS, 2)

CONSTANT(100, FINDING, 0)
CONSTANT(101, EXPERTS, 1)      // It also stands for every id that is out of range.
CONSTANT(102, SLOTS_A_ROW, 1)  // Of A.
