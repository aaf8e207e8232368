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
CONSTANT(8, DEEP_FETCH, 0)  // Two tiles are on their way, in two banks of registers.
CONSTANT(9, EARLY_EXIT, 0)  // The last step stages nothing, which pays in short loops.
CONSTANT(10, STREAMS_A, 0)   // A comes as packed fragments, so shared memory holds two tiles of B.
CONSTANT(11, ONE_LAYER, 0)   // No batch and no slices, so the operands' addresses are arguments.
CONSTANT(12, WHOLE_M, 0)  // The size is a whole number of tiles.
CONSTANT(13, WHOLE_N, 0)
CONSTANT(14, WHOLE_K, 0)

// The device's matrix unit.
CONSTANT(15, SUBGROUP, 32)
CONSTANT(16, FRAGMENT_M, 16)
CONSTANT(17, FRAGMENT_N, 16)
CONSTANT(18, FRAGMENT_K, 16)

// Arithmetic. The types are those of onegpu::DType.
VALUE(F32, 0)
VALUE(F16, 1)
VALUE(BF16, 2)
CONSTANT(19, INPUT_TYPE, 0)
CONSTANT(20, OUTPUT_TYPE, 0)
CONSTANT(21, EXACT_F16, 0)  // The device's own f16 conversions can be trusted.
CONSTANT(22, DEVICE_NARROWS, 0)  // They round the outputs too, and pick the bits of a NaN.
CONSTANT(23, UNFUSED, 0)    // Each product is rounded before it is added.
CONSTANT(24, PLANES, 1)     // 2 if each f32 input is split into a high and a low f16.
CONSTANT(25, CARRY, 0)      // The sums go on from those of an earlier dispatch.

// Both operands are seen as rows of length k, and are read in chunks of 16 bytes.
VALUE(ALONG_K, 0)       // k is contiguous, and so is a chunk.
VALUE(ALONG_ROWS, 1)    // The rows are contiguous, and so is a chunk.
VALUE(ACROSS_ROWS, 2)   // The rows are contiguous, but a chunk is gathered along k.
VALUE(CHUNK_PLANES, 3)  // Packed by an earlier pass as [chunk of k][plane][row].
VALUE(IMAGE_TAPS, 4)    // A row is an output pixel, gathered from an NCHW image.
VALUE(IMAGE_PLANES, 5)  // The same from padded images, packed as [8 channels][plane][pixel].
CONSTANT(26, A_LAYOUT, 0)
CONSTANT(27, B_LAYOUT, 0)
CONSTANT(28, A_ALIGNED, 0)  // Every chunk is one aligned load, and lies wholly in or out.
CONSTANT(29, B_ALIGNED, 0)
CONSTANT(30, SIDE, 0)  // The operand that a packing pass works on.

// From a sum to the stored output.
VALUE(PER_COLUMN, 1)
VALUE(PER_ROW, 2)
VALUE(SPLIT_SUMS, 1)   // Stores the outputs whose inputs suit splitting, and undoes their scale.
VALUE(REPAIR_SUMS, 2)  // Stores all the others.
CONSTANT(31, OUTPUT_ALIGNED, 0)  // Four columns are one aligned store.
CONSTANT(32, READS_C, 0)
CONSTANT(33, BIAS, 0)
CONSTANT(34, RESIDUAL, 0)
CONSTANT(35, ACTIVATION, 0)
CONSTANT(36, ACTIVATION_FIRST, 0)  // The bits of a float.
CONSTANT(37, ACTIVATION_SECOND, 0)
CONSTANT(38, SPLIT_ROLE, 0)
CONSTANT(39, IMAGE_STRIDE, 0)  // Unless 0, the columns are the pixels of images this far apart.

// The geometry of a convolution. As constants, they turn its divisions into multiplications.
CONSTANT(40, GROUPS, 1)
CONSTANT(41, CHANNELS, 1)  // Input channels of one group.
CONSTANT(42, HEIGHT, 1)
CONSTANT(43, WIDTH, 1)
CONSTANT(44, KERNEL_H, 1)
CONSTANT(45, KERNEL_W, 1)
CONSTANT(46, STRIDE_H, 1)
CONSTANT(47, STRIDE_W, 1)
CONSTANT(48, DILATION_H, 1)
CONSTANT(49, DILATION_W, 1)
CONSTANT(50, PAD_TOP, 0)
CONSTANT(51, PAD_LEFT, 0)
CONSTANT(52, OUT_H, 1)
CONSTANT(53, OUT_W, 1)
CONSTANT(54, FOLDED, 0)  // Packing turns the taps of a kernel row into channels.
CONSTANT(55, TAP_DEPTH, 8)  // Packed channels that are summed before the next tap.
CONSTANT(56, HIDDEN_ZERO, 0)  // Zeros come from the arguments, so that no compiler folds them.
CONSTANT(57, WHOLE_WINDOW, 0)  // A depthwise thread first reads all its inputs, so many a load.
