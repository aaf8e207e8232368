// GEMM's operand loader: both sides are matrices.
#include "common/tile.glsl"
#include "common/matrix_operand.glsl"

Row locate_row(uint side, uint row) { return locate_matrix_row(side, row); }

Step locate_step(uint side, uint k) { return locate_matrix_step(side, k); }

uint load_element_bits(uint side, Row row, uint k) { return load_matrix_bits(side, row, k); }

uvec4 load_chunk(uint side, Row row, Step step, uint own_k, uint plane) {
  return load_matrix_chunk(side, row, step, own_k, plane);
}
