// Constants 120 to 159: where the sums go if they are pixels of images, one for each filter.
CONSTANT(120, PIXEL_SIDE, 0)  // Whether the product's rows or its columns are the windows.
CONSTANT(121, GRID_W, 1)      // The windows of one image.
CONSTANT(122, GRID_H, 1)
CONSTANT(123, GRID_D, 1)
CONSTANT(124, OUTPUT_IMAGE_STEP, 0)
CONSTANT(125, OUTPUT_CHANNEL_STEP, 0)
CONSTANT(126, OUTPUT_PIXEL_STEP, 0)

// A strided transposed convolution spreads its windows out over a larger image, and has a filter
// for each channel and each phase within a stride. A sum goes to the pixel
// ORIGIN + window * SPACING + phase * PHASE_SHIFT, unless that is outside the target.
CONSTANT(127, SPREADS, 0)
CONSTANT(128, PHASE_CHANNELS, 1)  // Those of one group.
CONSTANT(129, TARGET_W, 1)
CONSTANT(130, ORIGIN_W, 0)
CONSTANT(131, SPACING_W, 1)
CONSTANT(132, PHASES_W, 1)
CONSTANT(133, PHASE_SHIFT_W, 0)
CONSTANT(134, TARGET_H, 1)
CONSTANT(135, ORIGIN_H, 0)
CONSTANT(136, SPACING_H, 1)
CONSTANT(137, PHASES_H, 1)
CONSTANT(138, PHASE_SHIFT_H, 0)
CONSTANT(139, TARGET_D, 1)
CONSTANT(140, ORIGIN_D, 0)
CONSTANT(141, SPACING_D, 1)
CONSTANT(142, PHASES_D, 1)
CONSTANT(143, PHASE_SHIFT_D, 0)

// With more than one line a strip, the windows are counted strip by strip, and within a strip
// column by column. The lines of all images follow one another, and a strip may overhang them.
CONSTANT(144, STRIP_LINES, 1)
CONSTANT(145, STRIP_COLUMNS, 1)
CONSTANT(146, ALL_LINES, 1)

// Unless these are 0, the windows of each 2-D image are counted block by block, and within a block
// line by line. A block may overhang the image.
CONSTANT(147, BLOCK_COLUMNS, 0)
CONSTANT(148, BLOCK_LINES, 0)
