// The storer of routed experts. A row goes to its slot, and a column has its expert's bias and scale.
#define MORE_LINE_MEMBERS
#define MORE_LINE_VALUES
#include "output/lines.glsl"

Line output_row(uint row) {
  uint slot = slot_of(row);
  return make_line(row - tile.row < tile_rows, slot * args.ldc, 0.0, args.row_scaling,
                   slot / SLOTS_A_ROW);
}

Line output_column(uint column) {
  uint at = existing_column(column);
  uint index = tile_expert * args.n + at;
  return make_line(at == column, at, BIAS == PER_COLUMN ? bias_at(index) : 0.0, args.column_scaling,
                   index);
}

#define is_within_target(row, column) true
const bool QUAD_SHARES_LINE = false;
#define RESIDUAL 0  // Its address is that of the routes.

#include "output/output.glsl"
