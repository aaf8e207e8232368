// What the words of the integer loop hold: four elements of these types.
CONSTANT(81, A_BYTE_TYPE, 3)
CONSTANT(82, B_BYTE_TYPE, 3)
