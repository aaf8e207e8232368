// Constants 104 to 107: how direct.comp gets its rows. A_TYPE is that of the fragments.
CONSTANT(104, ROWS_ARE_PACKED, 0)  // By convert.comp. Otherwise they lie where the caller has them.
CONSTANT(105, STORED_TYPE, 0)
CONSTANT(106, SURE_ROWS, 16)  // So many are multiplied without asking whether the tile has them.
