// Which of a matrix unit's two inputs the operand is to become.
CONSTANT(72, FOR_B, 0)
