// With few channels, most of a chunk would be padding. Each tap of a kernel row is then a channel.
CONSTANT(72, FOLDED, 0)
// Of a packed image, with its padding.
CONSTANT(73, PACKED_W, 1)
CONSTANT(74, PACKED_H, 1)
CONSTANT(75, PACKED_D, 1)
