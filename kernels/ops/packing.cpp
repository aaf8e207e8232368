#include "ops/packing.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "core/arithmetic.hpp"
#include "ops/cost.hpp"
#include "ops/tiling.hpp"

namespace onegpu::ops {
namespace {

constexpr std::uint32_t pass_threads = 128;
constexpr std::uint32_t fragment_block_k = 32;

Product side_of(const Product& product, const Matrix& matrix, std::uint64_t rows, Address ranges) {
  return {.input = product.input,
          .a = matrix,
          .ranges_a = ranges,
          .m = rows,
          .k = product.k,
          .batch = matrix.stride == 0 ? 1 : product.batch};
}

/// Adds a pass of `workgroups` for each matrix, which moves the side's bytes `times` times.
void add_pass(Draft& draft, const Product& side, std::string shader, std::uint64_t workgroups,
              double times, bool independent) {
  Dispatch dispatch = side.dispatch(std::move(shader), workgroups * side.batch);
  dispatch.independent = independent;
  const auto bytes = static_cast<double>(side.m * side.k * side.batch * size_of(side.input));
  draft.add(std::move(dispatch), streaming_cycles(draft.device(), times * bytes));
}

void add_block_pass(Draft& draft, Product side, std::string shader, std::uint32_t rows,
                    std::uint32_t k, double times, bool independent) {
  side.constants.TILE_M = rows;
  side.constants.TILE_K = k;
  add_pass(draft, side, std::move(shader), divide_up(side.m, rows) * divide_up(side.k, k), times,
           independent);
}

/// Passes that work along k gather their chunks where the rows are contiguous.
Product along_k(Product side) {
  side.constants.THREADS = pass_threads;
  if (side.a.layout == ALONG_ROWS) {
    side.a.layout = ACROSS_ROWS;
    side.a.aligned = false;
  }
  return side;
}

void add_range_pass(Draft& draft, const Product& side, bool independent) {
  const bool contiguous = side.a.layout == ALONG_K;
  add_block_pass(draft, along_k(side), "gemm/ranges", contiguous ? 4 : 32, contiguous ? 1024 : 128,
                 1, independent);
}

Matrix add_planes(Draft& draft, Product side, bool independent) {
  side.out = allocate_planes(draft, side, side.m, side.k);
  side.constants.PLANES = side.input == DType::f32 ? 2 : 1;
  const bool contiguous = side.a.layout == ALONG_K;
  add_block_pass(draft, along_k(side), "gemm/planes", contiguous ? 8 : pass_threads,
                 contiguous ? 128 : 8, 2, independent);
  return side.out;
}

Matrix add_fragments(Draft& draft, Product side, const Variant& variant, std::uint32_t which) {
  const Tile& tile = variant.tile;
  const std::uint32_t part = which == 0 ? tile.part_m : tile.part_n;
  const std::uint64_t k = round_up(side.k, tile.k);
  const std::uint64_t elements = round_up(side.m, which == 0 ? tile.m : tile.n) * k;
  require_within("the size of a packed operand, in bytes,", 2 * elements, max_indexed_bytes);
  const std::uint64_t overrun = std::uint64_t{part} * tile.k;
  side.out = {draft.allocate(2 * (elements * side.batch + overrun)), k,
              side.a.stride == 0 ? 0 : elements, ALONG_K, true};
  side.b = side.a;
  side.n = side.m;
  specialize(side, draft, variant);
  Constants& c = side.constants;
  c.SIDE = which;
  c.THREADS = 4 * c.SUBGROUP;
  // The shared memory of the other side, and of sums, is not used.
  c.TILE_M = which == 0 ? part : 8;
  c.TILE_N = which == 0 ? 8 : part;
  c.PART_N = 8;
  c.TILE_K = fragment_block_k;
  c.AHEAD = 1;  // Without it, a block beyond the end of k would not be fetched as zeros.
  add_pass(draft, side, "gemm/matrix_pack." + std::string(name(side.input)),
           divide_up(side.m, part) * divide_up(k, c.TILE_K), 2, which != 0);
  draft.plan().dispatches.back().kernel.subgroup_size = c.SUBGROUP;
  return side.out;
}

/// Returns the ranges of both sides as the rows of one.
Product allocate_ranges(Draft& draft, Product& a, Product& b) {
  constexpr std::uint64_t range_bytes = 8;
  Product both{.m = a.m * a.batch + b.m * b.batch};
  require_within("the number of rows to split", both.m, max_indexed_bytes / range_bytes);
  both.ranges_a = a.ranges_a = b.ranges_a = draft.allocate(both.m * range_bytes);
  b.ranges_a.offset += a.m * a.batch * range_bytes;
  return both;
}

Matrix add_row_splitting(Draft& draft, Product side, bool independent) {
  constexpr std::uint32_t rows = 4;
  side.out = allocate_planes(draft, side, side.m, side.k);
  side.constants.PLANES = 2;
  side.constants.THREADS = static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(std::bit_floor(rows * side.k / 16), pass_threads,
                                std::bit_floor(draft.device().max_workgroup_invocations)));
  side.constants.TILE_M = rows;
  add_pass(draft, side, "gemm/split_rows", divide_up(side.m, rows), 2, independent);
  return side.out;
}

void add_split(Draft& draft, Product product, const Variant& variant) {
  constexpr std::uint64_t longest_cached_row = 8192;
  Product a = side_a(product);
  Product b = side_b(product);
  Matrix planes_a;
  Matrix planes_b;
  if (a.a.layout == ALONG_K && b.a.layout == ALONG_K && product.k <= longest_cached_row) {
    allocate_ranges(draft, a, b);
    planes_a = add_row_splitting(draft, a, false);
    planes_b = add_row_splitting(draft, b, true);
  } else {
    add_ranges(draft, a, b);
    planes_a = add_planes(draft, a, false);
    planes_b = add_planes(draft, b, true);
  }
  product.ranges_a = a.ranges_a;
  product.ranges_b = b.ranges_a;
  add_tiles(draft, with_planes(product, planes_a, planes_b), variant);
  add_repair(draft, product);
}

}  // namespace

Product side_a(const Product& product) {
  return side_of(product, product.a, product.m, product.ranges_a);
}

Product side_b(const Product& product) {
  return side_of(product, product.b, product.n, product.ranges_b);
}

void add_ranges(Draft& draft, Product& a, Product& b) {
  Product both = allocate_ranges(draft, a, b);
  both.constants.THREADS = pass_threads;
  draft.add(both.dispatch("gemm/clear_ranges", divide_up(both.m, pass_threads)), 0);
  add_range_pass(draft, a, false);
  add_range_pass(draft, b, true);
}

Matrix allocate_planes(Draft& draft, const Product& side, std::uint64_t rows, std::uint64_t k) {
  const std::uint64_t ld = round_up(rows, 8);
  const std::uint64_t bytes = ld * round_up(k, 8) * size_of(side.input);
  require_within("the size of a packed operand, in bytes,", bytes, max_indexed_bytes);
  return {draft.allocate(bytes * side.batch), ld, side.a.stride == 0 ? 0 : bytes / 2, CHUNK_PLANES,
          true};
}

Product with_planes(Product product, const Matrix& a, const Matrix& b) {
  product.a = a;
  product.b = b;
  if (product.input == DType::f32) {
    product.input = DType::f16;
    product.constants.PLANES = 2;
    product.constants.SPLIT_ROLE = SPLIT_SUMS;
  }
  return product;
}

void add_matrix_product(Draft& draft, Product product, const Variant& variant) {
  const Engine engine = variant.family.engine;
  if (product.k == 0) return add_epilogue(draft, product);
  if (engine == Engine::split) return add_split(draft, product, variant);
  const Product a = side_a(product);
  const Product b = side_b(product);
  if (engine == Engine::fragments) {
    product.a = add_fragments(draft, a, variant, 0);
    product.b = add_fragments(draft, b, variant, 1);
  } else if (engine == Engine::streamed) {
    product.a = add_fragments(draft, a, variant, 0);
    if (!b.a.aligned) product.b = add_planes(draft, b, true);
    product.constants.STREAMS_A = 1;
  } else if (variant.family.route == Route::packed) {
    // An operand that is aligned stays where it is, unless both are.
    const bool packs_a = !a.a.aligned || b.a.aligned;
    if (packs_a) product.a = add_planes(draft, a, false);
    if (!b.a.aligned || a.a.aligned) product.b = add_planes(draft, b, packs_a);
  } else if (engine == Engine::rows) {
    product.a = along_k(a).a;
  }
  add_tiles(draft, product, variant);
}

}  // namespace onegpu::ops
