// The arguments of every filter pass. The weights that fit follow them.
ADDRESS(image)
ADDRESS(result)
ADDRESS(weights)
ADDRESS(row_sums)  // What the row pass hands to the column pass.
WORD(width)
WORD(height)
WORD(pitch)  // In pixels.
WORD(top)    // Of the band of the image that this dispatch works on. It may be negative.
WORD(rows)
