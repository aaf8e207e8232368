// What packing makes of a convolution's channels.
#include "loaders/numberings.glsl"
#include "packing/packed_images.inc"

const uint FOLD = FOLDED != 0 ? KERNEL_W : 1;
const uint PACKED_CHANNELS = CHANNELS * FOLD;
const uint CHANNEL_BLOCKS = (PACKED_CHANNELS + TAP_DEPTH - 1) / TAP_DEPTH * TAP_DEPTH / 8;
const uint PACKED_TAPS = TAPS / FOLD;
