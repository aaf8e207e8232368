// For a product with few rows or few columns.
CONSTANT(81, THIN, 0)  // The operand that has the few: 0 for A, and 1 for B.
