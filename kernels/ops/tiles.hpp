// The tile shapes that GEMM and convolution share, named by engine and size.
#pragma once

#include "ops/variant.hpp"

namespace onegpu::ops::tiles {

// clang-format off
inline constexpr Tile
  plain_128x128x8      {.m = 128, .n = 128, .k = 8,   .part_m = 8,  .part_n = 8,  .ahead = 1, .rate = 101, .resident = 2},
  plain_64x128x8       {.m = 64,  .n = 128, .k = 8,   .part_m = 8,  .part_n = 8,  .ahead = 1, .rate = 97, .resident = 4},
  plain_64x64x16       {.m = 64,  .n = 64,  .k = 16,  .part_m = 8,  .part_n = 4,  .ahead = 1, .rate = 83, .resident = 5},
  plain_16x64x16       {.m = 16,  .n = 64,  .k = 16,  .part_m = 4,  .part_n = 4,  .ahead = 1, .rate = 55, .resident = 8},
  plain_64x32x16       {.m = 64,  .n = 32,  .k = 16,  .part_m = 4,  .part_n = 4,  .ahead = 1, .rate = 61, .resident = 7},
  matrix_256x128x32    {.m = 256, .n = 128, .k = 32,  .part_m = 64, .part_n = 64, .ahead = 1, .rate = 760, .resident = 1},
  matrix_128x128x32    {.m = 128, .n = 128, .k = 32,  .part_m = 64, .part_n = 64, .ahead = 1, .rate = 846, .resident = 2},
  matrix_128x96x64     {.m = 128, .n = 96,  .k = 64,  .part_m = 64, .part_n = 48, .ahead = 1, .rate = 520, .resident = 2},
  matrix_128x96x32     {.m = 128, .n = 96,  .k = 32,  .part_m = 64, .part_n = 48, .ahead = 1, .rate = 700, .resident = 2},
  matrix_96x160x32     {.m = 96,  .n = 160, .k = 32,  .part_m = 48, .part_n = 80, .ahead = 1, .rate = 700, .resident = 2},
  matrix_96x96x64      {.m = 96,  .n = 96,  .k = 64,  .part_m = 48, .part_n = 48, .ahead = 1, .late_fetch = true, .early_exit = true, .rate = 490, .resident = 2},
  matrix_96x64x64      {.m = 96,  .n = 64,  .k = 64,  .part_m = 48, .part_n = 32, .ahead = 1, .rate = 430, .resident = 2},
  matrix_64x128x64     {.m = 64,  .n = 128, .k = 64,  .part_m = 64, .part_n = 32, .ahead = 1, .late_fetch = true, .late_slice = true, .early_exit = true, .rate = 490, .resident = 2},
  matrix_64x128x32     {.m = 64,  .n = 128, .k = 32,  .part_m = 64, .part_n = 32, .ahead = 1, .early_exit = true, .rate = 620, .resident = 3},
  matrix_64x64x64      {.m = 64,  .n = 64,  .k = 64,  .part_m = 32, .part_n = 32, .ahead = 1, .rate = 480, .resident = 4},
  matrix_64x64x32      {.m = 64,  .n = 64,  .k = 32,  .part_m = 32, .part_n = 32, .ahead = 0, .rate = 451, .resident = 5},
  matrix_32x128x128    {.m = 32,  .n = 128, .k = 128, .part_m = 32, .part_n = 16, .ahead = 1, .rate = 276, .resident = 1},
  matrix_32x64x128     {.m = 32,  .n = 64,  .k = 128, .part_m = 16, .part_n = 16, .ahead = 0, .deep_fetch = true, .rate = 240, .resident = 2},
  matrix_16x64x128     {.m = 16,  .n = 64,  .k = 128, .part_m = 16, .part_n = 16, .ahead = 0, .deep_fetch = true, .rate = 190, .resident = 3},
  matrix_64x16x128     {.m = 64,  .n = 16,  .k = 128, .part_m = 16, .part_n = 16, .ahead = 0, .rate = 180, .resident = 4},
  fragments_128x256x32 {.m = 128, .n = 256, .k = 32,  .part_m = 64, .part_n = 64, .ahead = 1, .rate = 1500, .resident = 1},
  fragments_128x128x32 {.m = 128, .n = 128, .k = 32,  .part_m = 64, .part_n = 64, .ahead = 1, .rate = 1440, .resident = 2},
  streamed_256x64x64   {.m = 256, .n = 64,  .k = 64,  .part_m = 64, .part_n = 64, .ahead = 1, .rate = 1050, .resident = 2},
  streamed_192x80x64   {.m = 192, .n = 80,  .k = 64,  .part_m = 48, .part_n = 80, .ahead = 1, .rate = 1040, .resident = 2},
  streamed_128x64x64   {.m = 128, .n = 64,  .k = 64,  .part_m = 32, .part_n = 64, .ahead = 1, .rate = 750, .resident = 2},
  split_144x96x32      {.m = 144, .n = 96,  .k = 32,  .part_m = 48, .part_n = 24, .ahead = 1, .late_fetch = true, .rate = 215, .resident = 1},
  split_128x96x32      {.m = 128, .n = 96,  .k = 32,  .part_m = 32, .part_n = 48, .ahead = 1, .late_fetch = true, .rate = 218, .resident = 1},
  split_128x128x32     {.m = 128, .n = 128, .k = 32,  .part_m = 64, .part_n = 32, .ahead = 1, .late_fetch = true, .rate = 222, .resident = 1},
  split_128x96x16      {.m = 128, .n = 96,  .k = 16,  .part_m = 64, .part_n = 48, .ahead = 0, .rate = 216, .resident = 2},
  split_64x128x16      {.m = 64,  .n = 128, .k = 16,  .part_m = 64, .part_n = 32, .ahead = 0, .rate = 195, .resident = 3},
  fallback             {.m = 8,   .n = 16,  .rate = 4, .resident = 16};
// clang-format on

}  // namespace onegpu::ops::tiles
