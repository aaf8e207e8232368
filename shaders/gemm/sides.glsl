// The two sides of a product with few rows or few columns. Reading the wide one takes the time.
#include "gemm/sides.inc"

const uint WIDE = 1 - THIN;
const uint THIN_ROWS = THIN == A ? TILE_M : TILE_N;
const uint WIDE_ROWS = THIN == A ? TILE_N : TILE_M;

uint first_row_of(uint side) { return side == A ? tile.row : tile.column; }
