// Which part of the product a tile is. Workgroups are persistent: each takes one tile after
// another.
#pragma once

#include "hopper/prelude.cuh"

/// Tiles that run together form a band of so many rows, so that they share the L2 cache.
constexpr uint BAND = 2048 / ROWS;

struct Tile {
  uint row, column;   // Of its first output.
  uint batch, layer;  // A layer counts the slices of k too.
  uint k_begin, k_end;
};

DEVICE Tile locate_tile(const Arguments& args, uint turn) {
  const uint down = divide_up(args.m, ROWS), across = divide_up(args.n, COLUMNS);
  uint number = args.first_workgroup + turn;
  const uint layer = ONE_LAYER ? 0 : number / (down * across);
  number -= layer * down * across;
  const uint band_top = number / (BAND * across) * BAND;
  const uint band_height = min(BAND, down - band_top);
  number -= band_top * across;
  const uint batch = ONE_LAYER ? 0 : layer / args.slices;
  const uint k_begin = ONE_LAYER ? 0 : (layer - batch * args.slices) * args.slice_length;
  return {.row = (band_top + number % band_height) * ROWS,
          .column = number / band_height * COLUMNS,
          .batch = batch,
          .layer = layer,
          .k_begin = k_begin,
          .k_end = min(k_begin + args.slice_length, args.k_end)};
}

DEVICE char* matrix_of(char* first, uint number, uint stride, uint type) {
  return first + uint64{number} * stride * size_of(type);
}

/// A consumer thread has four columns. They are neighbours where it can store them at once, and
/// else its neighbours' lie between them, so that each store still fills whole sectors.
DEVICE uint column_step() { return OUTPUT_ALIGNED || B_LAYOUT == ALONG_ROWS ? 1 : 8; }

DEVICE uint first_column(const Tile& tile) {
  return tile.column + 32 * warp() + (column_step() == 1 ? 4 : 1) * quad();
}
