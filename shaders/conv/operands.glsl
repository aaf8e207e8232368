// What a loop reads its operands by in a convolution. The batch is the groups.
#include "loops/tile.glsl"
#include "loaders/any.glsl"

Spot locate_row(uint side, uint row) { return locate_any_row(view_of(side), row); }

Step locate_step(uint side, uint k) { return locate_any_step(view_of(side), k, TILE_K); }

uint load_element_bits(uint side, Spot row, uint k) { return load_any_bits(view_of(side), row, k); }

uvec4 load_chunk(uint side, Spot row, Step step, uint own_k, uint plane) {
  return load_any_chunk(view_of(side), row, step, own_k, plane, TILE_K);
}
