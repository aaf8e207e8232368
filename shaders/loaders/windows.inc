// Constants 48 to 63 and 96 to 119: how a convolution's windows lie on its images, and where its
// weights are. As constants, they turn divisions into products. A negative value wraps around.
CONSTANT(48, GROUPS, 1)
CONSTANT(49, CHANNELS, 1)  // That a window covers: those of one group.
CONSTANT(50, CHANNELS_LAST, 0)
// The terms of a window run over (blocks of so many channels, taps, the channels of a block).
CONSTANT(51, TAP_DEPTH, 1)
CONSTANT(52, WIDTH, 1)
CONSTANT(53, KERNEL_W, 1)
CONSTANT(54, STRIDE_W, 1)
CONSTANT(55, DILATION_W, 1)
CONSTANT(56, PAD_LEFT, 0)
CONSTANT(57, OUT_W, 1)  // Windows side by side.
CONSTANT(58, HEIGHT, 1)
CONSTANT(59, KERNEL_H, 1)
CONSTANT(60, STRIDE_H, 1)
CONSTANT(61, DILATION_H, 1)
CONSTANT(62, PAD_TOP, 0)
CONSTANT(63, OUT_H, 1)
CONSTANT(96, DEPTH, 1)
CONSTANT(97, KERNEL_D, 1)
CONSTANT(98, STRIDE_D, 1)
CONSTANT(99, DILATION_D, 1)
CONSTANT(100, PAD_FRONT, 0)
CONSTANT(101, OUT_D, 1)

// The filters of a group run over (phases, the filters of a phase). See output/images.inc.
CONSTANT(102, PHASE_FILTERS, 1)
CONSTANT(103, FILTER_PHASES_W, 1)
CONSTANT(104, FILTER_PHASES_H, 1)
CONSTANT(105, FILTER_PHASES_D, 1)
// The index of the first weight, and from each weight to the next in every respect.
CONSTANT(106, FIRST_WEIGHT, 0)
CONSTANT(107, TO_NEXT_FILTER, 0)
CONSTANT(108, TO_NEXT_CHANNEL, 0)
CONSTANT(109, TO_NEXT_TAP_W, 0)
CONSTANT(110, TO_NEXT_TAP_H, 0)
CONSTANT(111, TO_NEXT_TAP_D, 0)
CONSTANT(112, TO_NEXT_PHASE_W, 0)
CONSTANT(113, TO_NEXT_PHASE_H, 0)
CONSTANT(114, TO_NEXT_PHASE_D, 0)
CONSTANT(115, ZERO_TAPS_W, 0)  // So many taps at the end of each kernel row are not stored.
