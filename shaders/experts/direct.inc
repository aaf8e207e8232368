// Constants 104 to 106: how direct.comp gets its rows. A_TYPE is that of the fragments.
CONSTANT(104, ROWS_ARE_PACKED, 0)  // By convert.comp. Otherwise they lie where the caller has them.
CONSTANT(105, STORED_TYPE, 0)
CONSTANT(106, SHORT_ROWS, 0)  // Unless 0, a tile with at most so many has a cheaper loop of its own.
