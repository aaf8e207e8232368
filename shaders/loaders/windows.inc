// Constants 48 to 63: a convolution's geometry. As constants, they turn divisions into products.
CONSTANT(48, GROUPS, 1)
CONSTANT(49, CHANNELS, 1)  // Input channels of one group.
CONSTANT(50, HEIGHT, 1)
CONSTANT(51, WIDTH, 1)
CONSTANT(52, KERNEL_H, 1)
CONSTANT(53, KERNEL_W, 1)
CONSTANT(54, STRIDE_H, 1)
CONSTANT(55, STRIDE_W, 1)
CONSTANT(56, DILATION_H, 1)
CONSTANT(57, DILATION_W, 1)
CONSTANT(58, PAD_TOP, 0)
CONSTANT(59, PAD_LEFT, 0)
CONSTANT(60, OUT_H, 1)
CONSTANT(61, OUT_W, 1)
CONSTANT(62, TAP_DEPTH, 8)  // Packed channels that are summed before the next tap.
