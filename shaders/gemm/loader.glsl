// GEMM's operand loader: both sides are matrices.
#include "common/tile.glsl"
#include "common/matrix_operand.glsl"

Row locate_row(uint side, uint row) { return locate_matrix_row(side, row); }

uint load_element_bits(uint side, Row row, uint k) { return load_matrix_bits(side, row, k); }

uvec4 load_chunk(uint side, Row row, uint common_k, uint own_k, uint plane) {
  return load_matrix_chunk(side, row, common_k, own_k, plane);
}
