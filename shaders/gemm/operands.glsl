// What a loop reads its operands by, where both are matrices.
#include "loops/tile.glsl"
#ifdef ROUTED
#include "experts/routes.glsl"
#include "experts/outputs.glsl"
#else
#include "output/matrices.glsl"
#define stored_row(side, row) row
#endif
#include "loaders/only_matrices.glsl"

Row locate_row(uint side, uint row) {
  return locate_matrix_row(view_of(side), stored_row(side, row));
}

Step locate_step(uint side, uint k) { return locate_matrix_step(view_of(side), k); }

Row locate_elements(uint side, uint row) {
  return locate_matrix_row(element_view_of(side), stored_row(side, row));
}

uint load_element_bits(uint side, Row row, uint k) {
  return load_matrix_bits(view_of(side), row, k);
}

// A matrix has nothing that could be added to a row ahead of the loop.
#define move_to_own_terms(side, row, place)

uvec4 load_chunk(uint side, Row row, Step step, uint own_k, uint plane) {
  if (ALL_ALIGNED) return load_aligned_matrix_chunk(view_of(side), row, step, own_k, plane);
  return load_matrix_chunk(view_of(side), row, step, own_k, plane);
}
