// The specialization constants of the GEMM and convolution shaders, as CONSTANT(id, name, default),
// and the named values that some of them take. Both GLSL and C++ include this list.

// The work of one workgroup, and the part of it that one thread or subgroup holds.
CONSTANT(0, THREADS, 128)
CONSTANT(1, TILE_M, 64)
CONSTANT(2, TILE_N, 64)
CONSTANT(3, TILE_K, 32)
CONSTANT(4, PART_M, 32)
CONSTANT(5, PART_N, 32)
CONSTANT(6, AHEAD, 0)    // Slices of k that are loaded into registers before their turn.
CONSTANT(7, LATE_FETCH, 0)  // The next tile is fetched after the barrier, not before it.
CONSTANT(8, LATE_SLICE, 0)  // All of a tile's last slice follows that barrier, not half of it.
CONSTANT(9, DEEP_FETCH, 0)  // Two tiles are on their way, in two banks of registers.
CONSTANT(10, EARLY_EXIT, 0)  // The last step stages nothing, which pays in short loops.
CONSTANT(11, STREAMS_A, 0)   // A comes as packed fragments, so shared memory holds two tiles of B.
CONSTANT(12, ONE_LAYER, 0)   // No batch and no slices, so the operands' addresses are arguments.
CONSTANT(13, WHOLE_M, 0)  // The size is a whole number of tiles.
CONSTANT(14, WHOLE_N, 0)
CONSTANT(15, WHOLE_K, 0)

// The device's matrix unit.
CONSTANT(16, SUBGROUP, 32)
CONSTANT(17, FRAGMENT_M, 16)
CONSTANT(18, FRAGMENT_N, 16)
CONSTANT(19, FRAGMENT_K, 16)

// Arithmetic. The types are those of onegpu::DType.
VALUE(F32, 0)
VALUE(F16, 1)
VALUE(BF16, 2)
CONSTANT(20, INPUT_TYPE, 0)
CONSTANT(21, OUTPUT_TYPE, 0)
CONSTANT(22, EXACT_F16, 0)  // The device's own f16 conversions can be trusted.
CONSTANT(23, DEVICE_NARROWS, 0)  // They round the outputs too, and pick the bits of a NaN.
CONSTANT(24, UNFUSED, 0)    // Each product is rounded before it is added.
CONSTANT(25, PLANES, 1)     // 2 if each f32 input is split into a high and a low f16.
CONSTANT(26, CARRY, 0)      // The sums go on from those of an earlier dispatch.

// Both operands are seen as rows of length k, and are read in chunks of 16 bytes.
VALUE(ALONG_K, 0)       // k is contiguous, and so is a chunk.
VALUE(ALONG_ROWS, 1)    // The rows are contiguous, and so is a chunk.
VALUE(ACROSS_ROWS, 2)   // The rows are contiguous, but a chunk is gathered along k.
VALUE(CHUNK_PLANES, 3)  // Packed by an earlier pass as [chunk of k][plane][row].
VALUE(IMAGE_TAPS, 4)    // A row is an output pixel, gathered from an NCHW image.
VALUE(IMAGE_PLANES, 5)  // The same from padded images, packed as [8 channels][plane][pixel].
CONSTANT(27, A_LAYOUT, 0)
CONSTANT(28, B_LAYOUT, 0)
CONSTANT(29, A_ALIGNED, 0)  // Every chunk is one aligned load, and lies wholly in or out.
CONSTANT(30, B_ALIGNED, 0)
CONSTANT(31, SIDE, 0)  // The operand that a packing pass works on.

// From a sum to the stored output.
VALUE(PER_COLUMN, 1)
VALUE(PER_ROW, 2)
VALUE(SPLIT_SUMS, 1)   // Stores the outputs whose inputs suit splitting, and undoes their scale.
VALUE(REPAIR_SUMS, 2)  // Stores all the others.
CONSTANT(32, OUTPUT_ALIGNED, 0)  // Four columns are one aligned store.
CONSTANT(33, READS_C, 0)
CONSTANT(34, BIAS, 0)
CONSTANT(35, RESIDUAL, 0)
CONSTANT(36, ACTIVATION, 0)
CONSTANT(37, ACTIVATION_FIRST, 0)  // The bits of a float.
CONSTANT(38, ACTIVATION_SECOND, 0)
CONSTANT(39, SPLIT_ROLE, 0)
CONSTANT(40, IMAGE_STRIDE, 0)  // Unless 0, the columns are the pixels of images this far apart.

// The geometry of a convolution. As constants, they turn its divisions into multiplications.
CONSTANT(41, GROUPS, 1)
CONSTANT(42, CHANNELS, 1)  // Input channels of one group.
CONSTANT(43, HEIGHT, 1)
CONSTANT(44, WIDTH, 1)
CONSTANT(45, KERNEL_H, 1)
CONSTANT(46, KERNEL_W, 1)
CONSTANT(47, STRIDE_H, 1)
CONSTANT(48, STRIDE_W, 1)
CONSTANT(49, DILATION_H, 1)
CONSTANT(50, DILATION_W, 1)
CONSTANT(51, PAD_TOP, 0)
CONSTANT(52, PAD_LEFT, 0)
CONSTANT(53, OUT_H, 1)
CONSTANT(54, OUT_W, 1)
CONSTANT(55, FOLDED, 0)  // Packing turns the taps of a kernel row into channels.
CONSTANT(56, TAP_DEPTH, 8)  // Packed channels that are summed before the next tap.
CONSTANT(57, HIDDEN_ZERO, 0)  // Zeros come from the arguments, so that no compiler folds them.
CONSTANT(58, WHOLE_WINDOW, 0)  // A depthwise thread first reads all its inputs, so many a load.
CONSTANT(59, TILES_DOWN, 0)  // Unless 0, the rows of tiles.
