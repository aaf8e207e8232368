// Convolution's variants. A new tile is one more row.
#include <array>

#include "ops/conv.hpp"
#include "ops/tiles.hpp"

namespace onegpu::ops {
namespace {

constexpr Family plain{"plain", Engine::plain, Route::direct,
                       "implicit GEMM in ordinary f32 arithmetic, gathering from NCHW"};
constexpr Family matrix{"matrix", Engine::matrix, Route::direct,
                        "implicit GEMM on cooperative matrices, gathering from NCHW"};
constexpr Family packed{
    "packed", Engine::matrix, Route::packed,
    "implicit GEMM on cooperative matrices, after a pass that interleaves eight channels"};
constexpr Family split{"split", Engine::split, Route::packed,
                       "each f32 as a high and a low f16, in three products on matrix units"};
constexpr Family pointwise_plain{"pointwise-plain", Engine::plain, Route::pointwise,
                                 "1x1 as a batched GEMM in ordinary f32 arithmetic"};
constexpr Family pointwise_matrix{"pointwise-matrix", Engine::matrix, Route::pointwise,
                                  "1x1 as a batched GEMM on cooperative matrices"};
constexpr Family im2col_plain{"im2col-plain", Engine::plain, Route::im2col,
                              "writes every window out, then a GEMM in ordinary f32 arithmetic"};
constexpr Family im2col_matrix{"im2col-matrix", Engine::matrix, Route::im2col,
                               "writes every window out, then a GEMM on cooperative matrices"};
constexpr Family depthwise{"depthwise", Engine::depthwise, Route::direct,
                           "one channel a filter: a thread slides down a block of outputs"};
constexpr Family flat{"depthwise-flat", Engine::flat, Route::direct,
                      "one channel a filter: a thread takes 16 aligned bytes, across rows' ends"};
constexpr Family fallback{"fallback", Engine::fallback, Route::direct,
                          "one thread an output; any shape on any device"};

constexpr std::array table{
    Variant{plain, tiles::plain_128x128x8},
    Variant{plain, tiles::plain_64x128x8},
    Variant{plain, tiles::plain_64x64x16},
    Variant{plain, tiles::plain_16x64x16},
    Variant{matrix, tiles::matrix_64x64x32},
    Variant{packed, tiles::matrix_128x128x32},
    Variant{packed, tiles::matrix_128x96x64},
    Variant{packed, tiles::matrix_128x96x32},
    Variant{packed, tiles::matrix_96x160x32},
    Variant{packed, tiles::matrix_64x128x32},
    Variant{packed, tiles::matrix_64x64x64},
    Variant{split, tiles::split_144x96x32},
    Variant{split, tiles::split_128x96x32},
    Variant{split, tiles::split_128x96x16},
    Variant{split, tiles::split_64x128x16},
    Variant{pointwise_plain, tiles::plain_128x128x8},
    Variant{pointwise_plain, tiles::plain_64x128x8},
    Variant{pointwise_plain, tiles::plain_16x64x16},
    Variant{pointwise_matrix, tiles::matrix_128x128x32},
    Variant{pointwise_matrix, tiles::matrix_64x128x32},
    Variant{pointwise_matrix, tiles::matrix_64x64x32},
    Variant{im2col_plain, tiles::plain_64x128x8},
    Variant{im2col_matrix, tiles::matrix_64x128x32},
    Variant{depthwise, {.m = 4, .n = 4, .threads = 128, .rate = 24}},
    Variant{depthwise, {.m = 7, .n = 2, .threads = 128, .rate = 22}},
    Variant{depthwise, {.m = 10, .n = 1, .threads = 128, .rate = 14}},
    Variant{flat, {.threads = 128, .rate = 22.5}},
    Variant{fallback, tiles::fallback},
};

}  // namespace

std::span<const Variant> conv_table() { return table; }

}  // namespace onegpu::ops
