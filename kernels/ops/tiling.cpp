#include "ops/tiling.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "core/arithmetic.hpp"
#include "ops/cost.hpp"
#include "ops/tiles.hpp"

namespace onegpu::ops {
namespace {

constexpr std::uint64_t most_slices = 512;
constexpr std::uint32_t reduce_threads = 128;

std::string shader_of(const Product& product, Engine engine) {
  const std::string folder = std::string(product.loader) + "/";
  switch (engine) {
    case Engine::plain:
      return folder + "plain";
    case Engine::matrix:
    case Engine::split:
      return folder + "matrix." + std::string(name(product.input));
    case Engine::fragments:
      return folder + "matrix_packed." + std::string(name(product.input));
    case Engine::streamed:
      return folder + "matrix_streamed." + std::string(name(product.input));
    case Engine::rows:
      return folder + "rows";
    default:
      return folder + "fallback";
  }
}

std::uint64_t tiles_of(const Product& product) {
  return divide_up(product.m, product.constants.TILE_M) *
         divide_up(product.n, product.constants.TILE_N) * product.batch;
}

double product_cycles(const Draft& draft, const Product& product, const Variant& variant,
                      std::uint64_t slices, std::uint64_t length) {
  const auto real = [](std::uint64_t count) { return static_cast<double>(count); };
  const Tile& tile = variant.tile;
  // Loaders that gather single elements spend more instructions than those that load chunks.
  const double gathering = variant.uses_matrix_units() ? 84 : 3.5;
  const Constants& c = product.constants;
  const bool windows = product.b.layout == IMAGE_TAPS || product.b.layout == IMAGE_PLANES;
  const double inputs = real(product.m * (product.a.stride == 0 ? 1 : product.batch)) +
                        real(product.n * (product.b.stride == 0 ? 1 : product.batch)) /
                            (windows ? real(c.KERNEL_H) * c.KERNEL_W : 1);
  const double outputs = real(product.m * product.n) * real(product.batch * slices);
  return tile_cycles(draft.device(), tile,
                     {.workgroups = real(tiles_of(product) * slices),
                      .k = real(length),
                      .slowdown = 1 + (product.a.aligned ? 0 : gathering / tile.n) +
                                  (product.b.aligned ? 0 : gathering / tile.m),
                      .aligned_output = product.out.aligned || slices > 1,
                      .bytes = inputs * real(product.k * size_of(product.input) * c.PLANES) +
                               outputs * real(size_of(slices > 1 ? DType::f32 : product.output))});
}

void add_loop(Draft& draft, Product product, const Variant& variant, bool independent) {
  const std::uint64_t length =
      product.slices > 1 ? product.slice_length : product.k - product.k_begin;
  const Engine engine = variant.family.engine;
  product.constants.WHOLE_K = engine != Engine::rows && product.k % variant.tile.k == 0 ? 1 : 0;
  product.constants.WHOLE_M = product.m % product.constants.TILE_M == 0 ? 1 : 0;
  product.constants.WHOLE_N = product.n % product.constants.TILE_N == 0 ? 1 : 0;
  // The plain loops measure no faster with it, and the deterministic one slower.
  const bool gains = variant.uses_matrix_units() || engine == Engine::rows;
  product.constants.ONE_LAYER = gains && product.batch * product.slices == 1 ? 1 : 0;
  // Dividing by a constant lets the first loads start sooner, but each value is another pipeline.
  // The engines of large products gain nothing, and one split tile loses a tenth.
  const bool is_short = engine == Engine::matrix || engine == Engine::rows;
  const auto down = static_cast<std::uint32_t>(divide_up(product.m, product.constants.TILE_M));
  product.constants.TILES_DOWN = is_short && down <= 16 ? down : 0;
  Dispatch dispatch =
      product.dispatch(shader_of(product, engine), tiles_of(product) * product.slices);
  if (variant.uses_matrix_units()) dispatch.kernel.subgroup_size = product.constants.SUBGROUP;
  // Slower engines count as that much more work, so that their pieces take no longer.
  const double weight = std::max(1.0, 64 / variant.tile.rate);
  dispatch.flops = 2 * weight * dispatch.workgroups * product.constants.TILE_M *
                   product.constants.TILE_N * static_cast<double>(length);
  dispatch.independent = independent;
  const bool repairs = product.constants.SPLIT_ROLE == REPAIR_SUMS;
  draft.add(std::move(dispatch),
            repairs ? 0 : product_cycles(draft, product, variant, product.slices, length));
}

std::uint64_t slice_length(const Product& product, std::uint64_t slices) {
  return round_up(divide_up(product.k, slices), product.constants.TILE_K);
}

double reduce_cycles(const Draft& draft, const Product& product, std::uint64_t slices) {
  const auto bytes = static_cast<double>(product.partial_sums_bytes(product.batch * (slices + 1)));
  return streaming_cycles(draft.device(), bytes);
}

std::uint64_t best_slices(const Draft& draft, const Product& product, const Variant& variant,
                          std::uint64_t least) {
  const auto cycles = [&](std::uint64_t slices) {
    return product_cycles(draft, product, variant, slices, slice_length(product, slices)) +
           (slices > 1 ? barrier_cycles + reduce_cycles(draft, product, slices) : 0);
  };
  std::uint64_t best = least;
  const std::uint64_t most = std::min(most_slices, product.k / product.constants.TILE_K / 2);
  for (std::uint64_t slices = least + 1; slices <= most; slices += divide_up(slices, 8)) {
    if (product.partial_sums_bytes(1) > max_indexed_bytes ||
        !draft.has_room(product.partial_sums_bytes(product.batch * slices))) {
      break;
    }
    if (cycles(slices) < cycles(best)) best = slices;
  }
  return best;
}

void allocate_partial_sums(Draft& draft, Product& product, std::uint64_t slices) {
  require_within("the size of the partial sums, in bytes,", product.partial_sums_bytes(1),
                 max_indexed_bytes);
  product.partial_sums = draft.allocate(product.partial_sums_bytes(product.batch * slices));
}

/// Each slice of k gets workgroups of its own, and one more pass adds the slices up in order.
void add_slices(Draft& draft, Product product, const Variant& variant, std::uint64_t length) {
  const std::uint64_t slices = divide_up(product.k, length);
  allocate_partial_sums(draft, product, slices);
  Product partial = product.into_partial_sums();
  partial.slices = slices;
  partial.slice_length = length;
  add_loop(draft, partial, variant, false);

  const std::uint64_t lanes = std::clamp<std::uint64_t>(std::bit_floor(slices / 4), 1, 32);
  const auto quads = static_cast<std::uint32_t>(reduce_threads / lanes);
  product.k = slices;
  product.constants.THREADS = reduce_threads;
  product.constants.TILE_N = 4 * quads;
  const std::uint64_t workgroups = divide_up(product.m * divide_up(product.n, 4), quads);
  draft.add(product.dispatch("gemm/reduce", workgroups * product.batch),
            reduce_cycles(draft, product, slices));
}

/// One dispatch after another carries the sums on, so their order stays the textbook's.
void add_segments(Draft& draft, Product product, const Variant& variant, std::uint64_t length) {
  allocate_partial_sums(draft, product, 1);
  for (; product.k_begin + length < product.k; product.k_begin += length) {
    Product segment = product.into_partial_sums();
    segment.k = product.k_begin + length;
    add_loop(draft, segment, variant, false);
    product.constants.CARRY = 1;
  }
  add_loop(draft, product, variant, false);
}

std::uint64_t longest_k(const Draft& draft, const Variant& variant) {
  // Where the loops over fragments stay rolled, their steps count too.
  if (variant.uses_matrix_units()) return draft.device().max_loop_steps / 8;
  return std::uint64_t{draft.device().max_loop_steps} * std::min(variant.tile.k, 8U);
}

}  // namespace

void specialize(Product& product, const Draft& draft, const Variant& variant) {
  const Capabilities& device = draft.device();
  const Tile& tile = variant.tile;
  Constants& c = product.constants;
  c.THREADS = variant.threads(device);
  c.TILE_M = tile.m;
  c.TILE_N = tile.n;
  c.TILE_K = tile.k;
  c.PART_M = tile.part_m;
  c.PART_N = tile.part_n;
  c.AHEAD = tile.ahead;
  c.LATE_FETCH = tile.late_fetch ? 1 : 0;
  c.LATE_SLICE = tile.late_slice ? 1 : 0;
  c.DEEP_FETCH = tile.deep_fetch ? 1 : 0;
  c.EARLY_EXIT = tile.early_exit ? 1 : 0;
  c.EXACT_F16 = device.exact_f16 ? 1 : 0;
  c.DEVICE_NARROWS = device.exact_f16 && !draft.deterministic() ? 1 : 0;
  // Products of f16 are exact in f32, so fusing them changes no bit.
  c.UNFUSED = draft.deterministic() && product.input != DType::f16 ? 1 : 0;
  if (const auto shape = variant.fragment(device, product.input);
      shape && variant.uses_matrix_units()) {
    c.SUBGROUP = device.subgroup_size;
    c.FRAGMENT_M = shape->m;
    c.FRAGMENT_N = shape->n;
    c.FRAGMENT_K = shape->k;
  }
  // It reads single elements, up to the very last row.
  if (variant.family.engine == Engine::fallback) product.a.aligned = product.b.aligned = false;
}

void add_tiles(Draft& draft, Product product, Variant variant) {
  if (variant.family.engine == Engine::rows && product.b.layout != ALONG_K) {
    // Sixteen threads lie side by side across the rows of B, a chunk each.
    const auto chunk = static_cast<std::uint32_t>(16 / size_of(product.input));
    variant.tile.n = 16 * chunk;
    variant.tile.k = variant.tile.threads / 16 * chunk;
    variant.tile.resident /= 2;
  }
  specialize(product, draft, variant);
  const std::uint64_t longest = longest_k(draft, variant);
  if (draft.deterministic() || variant.family.engine == Engine::fallback) {
    if (product.k > longest) return add_segments(draft, product, variant, longest);
  } else {
    const std::uint64_t slices =
        best_slices(draft, product, variant, divide_up(product.k, longest));
    if (slices > 1) return add_slices(draft, product, variant, slice_length(product, slices));
  }
  add_loop(draft, product, variant, false);
}

void add_epilogue(Draft& draft, Product product) {
  constexpr Variant fallback{.family = {.engine = Engine::fallback}, .tile = tiles::fallback};
  specialize(product, draft, fallback);
  add_loop(draft, product, fallback, false);
}

void add_repair(Draft& draft, Product product) {
  constexpr Variant plain{
      .family = {.engine = Engine::plain},
      .tile = {.m = 128, .n = 64, .k = 8, .part_m = 8, .part_n = 8, .rate = 80}};
  require_within("k", product.k, longest_k(draft, plain));
  specialize(product, draft, plain);
  product.constants.SPLIT_ROLE = REPAIR_SUMS;
  add_loop(draft, product, plain, true);
}

}  // namespace onegpu::ops
