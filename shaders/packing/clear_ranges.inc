// The pass that empties ranges.
BEGIN_ARGUMENTS
ADDRESS(ranges)
WORD(count)
END_ARGUMENTS
