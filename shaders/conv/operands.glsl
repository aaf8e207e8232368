// What a loop reads its operands by in a convolution: A is the filters, a matrix, B is the windows,
// and the batch is the groups.
#include "loops/tile.glsl"
#include "loaders/matrix.glsl"
#include "loaders/windows.glsl"

const bool ONE_TAP = TAP_DEPTH == TILE_K;

Row locate_row(uint side, uint row) {
  return side == A ? locate_matrix_row(view_of(A), row) : locate_window(view_of(B), row);
}

Step locate_step(uint side, uint k) {
  return side == A ? locate_matrix_step(view_of(A), k) : locate_window_step(view_of(B), k, ONE_TAP);
}

uint load_element_bits(uint side, Row row, uint k) {
  return side == A ? load_matrix_bits(view_of(A), row, k) : load_window_bits(view_of(B), row, k);
}

uvec4 load_chunk(uint side, Row row, Step step, uint own_k, uint plane) {
  return side == A ? load_matrix_chunk(view_of(A), row, step, own_k, plane)
                   : load_window_chunk(view_of(B), row, step, own_k, plane, ONE_TAP);
}
