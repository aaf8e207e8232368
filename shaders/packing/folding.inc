// With few channels, most of a chunk would be padding. Each tap of a kernel row is then a channel.
CONSTANT(72, FOLDED, 0)
