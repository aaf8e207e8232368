// For a pass that decides how many workgroups a later one has: see Dispatch::grid.

const uint GRID_PIECE = 65535;  // As in kernels/core/scratch_layout.hpp.

// For one thread. `most` is the later dispatch's own number of workgroups, and is never exceeded.
void write_grid(uvec2 grid, uint workgroups, uint most) {
  uint left = min(workgroups, most);
  for (uint piece = 0; piece < divide_up(most, GRID_PIECE); ++piece) {
    uint count = min(left, GRID_PIECE);
    Words(grid).at[3 * piece] = count;
    Words(grid).at[3 * piece + 1] = 1;
    Words(grid).at[3 * piece + 2] = 1;
    left -= count;
  }
}
