// The specialization constants of the filter shaders, as CONSTANT(id, name, default), and the named
// values that some of them take. Both GLSL and C++ include this list.

// The pixels of one workgroup, and the runs of them that one thread sums along a row and a column.
CONSTANT(0, THREADS, 128)
CONSTANT(1, TILE_X, 32)
CONSTANT(2, TILE_Y, 4)
CONSTANT(3, PART_X, 4)
CONSTANT(4, PART_Y, 4)

// The image. The values are those of onegpu::Pixel and onegpu::Border.
VALUE(RGBA8, 0)
VALUE(R32F, 1)
VALUE(CLAMP, 0)
VALUE(ZERO, 1)
VALUE(REFLECT, 2)
VALUE(WRAP, 3)
VALUE(SKIP, 4)
CONSTANT(5, PIXEL, 0)
CONSTANT(6, BORDER, 0)
CONSTANT(7, FAR_BORDER, 0)  // A tap may lie more than the image's size beyond its edge.
CONSTANT(8, ALIGNED, 0)     // Four pixels are one aligned load, and lie wholly in or out.
CONSTANT(9, KEEP_ALPHA, 0)

// The weights.
VALUE(GRID, 0)       // One for each tap, row by row.
VALUE(FACTORS, 1)    // Those along a row, then those down a column.
VALUE(SYMMETRIC, 2)  // One for each distance from the centre, on each axis that has several taps.
VALUE(INLINE_WEIGHTS, 17)  // So many fit in the push constants; more lie in memory.
CONSTANT(10, WEIGHTS, 0)
CONSTANT(11, WEIGHTS_IN_MEMORY, 0)
CONSTANT(12, RADIUS_X, 1)
CONSTANT(13, RADIUS_Y, 1)

// Arithmetic.
CONSTANT(14, UNFUSED, 0)       // Each product is rounded before it is added.
CONSTANT(15, NEAREST_EVEN, 0)  // The device's additions are known to round so.

// Every pixel of the result has this alpha.
CONSTANT(16, SETS_ALPHA, 0)
CONSTANT(17, ALPHA, 0)
