// Between a row pass and a column pass, sums travel in cells of four floats: one RGBA8 pixel, or
// four R32F pixels. The column pass need not know which.

const int CELL = PIXEL == RGBA8 ? 1 : 4;  // Pixels.
const int TILE_CELLS = TILE_X / CELL;

// The cell that starts at sums[i].
#define CELL_AT(sums, i) \
  (PIXEL == RGBA8 ? sums[i] \
                  : vec4(sums[i].x, sums[(i) | 1].x, sums[(i) | 2].x, sums[(i) | 3].x))

void store_cell(int x, int y, vec4 sums) {
  if (PIXEL == RGBA8) store_pixel(x, y, sums);
  else store_chunk(x, y, sums.xxxx, sums.yyyy, sums.zzzz, sums.wwww);
}
