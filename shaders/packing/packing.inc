// A pass that reads one operand and writes it, or its ranges, in another form.
CONSTANT(64, SOURCE_TYPE, 0)
CONSTANT(65, SOURCE_LAYOUT, 0)
CONSTANT(66, SOURCE_ALIGNED, 0)
CONSTANT(67, TARGET_TYPE, 0)
CONSTANT(68, TARGET_PLANES, 1)
CONSTANT(69, SCALES, 0)      // Each row is scaled as its range says.
CONSTANT(70, BLOCK_ROWS, 8)  // What one workgroup takes.
CONSTANT(71, BLOCK_K, 32)
CONSTANT(80, TARGET_ORDER, 3)

BEGIN_ARGUMENTS
ADDRESS(source)
ADDRESS(target)
ADDRESS(ranges)
WORD(rows)
WORD(k)
WORD(source_ld)
WORD(source_stride)
WORD(target_ld)
WORD(target_stride)
END_ARGUMENTS
