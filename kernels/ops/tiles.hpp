// The tile shapes that GEMM and convolution share, named by engine and size.
#pragma once

#include "ops/variant.hpp"

namespace onegpu::ops::tiles {

// clang-format off
inline constexpr Tile
  plain_128x128 {.m = 128, .n = 128, .k = 8,  .part_m = 16, .part_n = 8,  .buffers = 2, .ahead = 1, .rate = 100,  .resident = 2},
  plain_64x128  {.m = 64,  .n = 128, .k = 8,  .part_m = 8,  .part_n = 8,  .buffers = 2, .ahead = 1, .rate = 88,   .resident = 4},
  plain_64x64   {.m = 64,  .n = 64,  .k = 16, .part_m = 8,  .part_n = 4,  .buffers = 1, .ahead = 1, .rate = 70,   .resident = 5},
  plain_16x64   {.m = 16,  .n = 64,  .k = 16, .part_m = 4,  .part_n = 4,  .buffers = 1, .ahead = 1, .rate = 40,   .resident = 12},
  matrix_128x256{.m = 128, .n = 256, .k = 32, .part_m = 64, .part_n = 64, .buffers = 1, .ahead = 1, .rate = 800,  .resident = 1},
  matrix_128x128{.m = 128, .n = 128, .k = 64, .part_m = 64, .part_n = 32, .buffers = 1, .ahead = 0, .rate = 650,  .resident = 2},
  matrix_64x128 {.m = 64,  .n = 128, .k = 64, .part_m = 32, .part_n = 64, .buffers = 1, .ahead = 0, .rate = 500,  .resident = 3},
  matrix_64x64  {.m = 64,  .n = 64,  .k = 64, .part_m = 32, .part_n = 32, .buffers = 1, .ahead = 0, .rate = 350,  .resident = 4},
  matrix_16x64  {.m = 16,  .n = 64,  .k = 128, .part_m = 16, .part_n = 16, .buffers = 1, .ahead = 0, .rate = 140, .resident = 6},
  split_128x128 {.m = 128, .n = 128, .k = 32, .part_m = 64, .part_n = 32, .buffers = 1, .ahead = 0, .rate = 240,  .resident = 1},
  split_64x128  {.m = 64,  .n = 128, .k = 32, .part_m = 64, .part_n = 32, .buffers = 1, .ahead = 0, .rate = 200,  .resident = 2},
  fallback      {.m = 8,   .n = 16,  .rate = 4, .resident = 16};
// clang-format on

}  // namespace onegpu::ops::tiles
