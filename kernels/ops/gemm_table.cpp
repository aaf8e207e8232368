// GEMM's variants. A new tile is one more row.
#include <array>

#include "ops/gemm.hpp"
#include "ops/tiles.hpp"

namespace onegpu::ops {
namespace {

constexpr Family plain{"plain", Engine::plain, Route::direct,
                       "register tiles of ordinary f32 arithmetic, fed through shared memory"};
constexpr Family matrix{"matrix", Engine::matrix, Route::direct,
                        "cooperative matrices, fed through shared memory"};
constexpr Family packed{"packed", Engine::matrix, Route::packed,
                        "cooperative matrices, after a pass that aligns the operands"};
constexpr Family fragments{
    "fragments", Engine::fragments, Route::packed,
    "cooperative matrices straight from memory, after a pass that packs their fragments"};
constexpr Family streamed{
    "streamed", Engine::streamed, Route::packed,
    "cooperative matrices, with A from packed fragments and B through shared memory"};
constexpr Family split{"split", Engine::split, Route::packed,
                       "each f32 as a high and a low f16, in three products on matrix units"};
constexpr Family rows{"rows", Engine::rows, Route::direct,
                      "very few rows: streams B once, with the threads sharing out k"};
constexpr Family fallback{"fallback", Engine::fallback, Route::direct,
                          "one thread an output; any shape on any device"};

constexpr std::array table{
    Variant{plain, tiles::plain_128x128x8},
    Variant{plain, tiles::plain_64x128x8},
    Variant{plain, tiles::plain_64x64x16},
    Variant{plain, tiles::plain_16x64x16},
    Variant{plain, tiles::plain_64x32x16},
    Variant{matrix, tiles::matrix_256x128x32},
    Variant{matrix, tiles::matrix_128x128x32},
    Variant{matrix, tiles::matrix_96x96x64},
    Variant{matrix, tiles::matrix_96x64x64},
    Variant{matrix, tiles::matrix_64x128x64},
    Variant{matrix, tiles::matrix_64x64x64},
    Variant{matrix, tiles::matrix_64x64x32},
    Variant{matrix, tiles::matrix_32x128x128},
    Variant{matrix, tiles::matrix_32x64x128},
    Variant{matrix, tiles::matrix_16x64x128},
    Variant{matrix, tiles::matrix_64x16x128},
    Variant{packed, tiles::matrix_128x128x32},
    Variant{packed, tiles::matrix_64x128x64},
    Variant{fragments, tiles::fragments_128x256x32},
    Variant{fragments, tiles::fragments_128x128x32},
    Variant{streamed, tiles::streamed_256x64x64},
    Variant{streamed, tiles::streamed_192x80x64},
    Variant{streamed, tiles::streamed_128x64x64},
    Variant{split, tiles::split_128x128x32},
    Variant{split, tiles::split_128x96x32},
    Variant{split, tiles::split_64x128x16},
    Variant{rows,
            {.m = 1,
             .n = 2,
             .k = 2048,
             .part_n = 2,
             .ahead = 1,
             .threads = 256,
             .rate = 60,
             .resident = 8}},
    Variant{rows,
            {.m = 1,
             .n = 2,
             .k = 512,
             .part_n = 1,
             .ahead = 7,
             .threads = 128,
             .rate = 18,
             .resident = 16}},
    Variant{rows,
            {.m = 4, .n = 16, .k = 256, .part_n = 4, .threads = 128, .rate = 30, .resident = 8}},
    Variant{fallback, tiles::fallback},
};

}  // namespace

std::span<const Variant> gemm_table() { return table; }

}  // namespace onegpu::ops
